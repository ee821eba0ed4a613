import { setTimeout } from "./timers";

/** A run that lasts longer than this is not worth queueing behind. A brief one may meet a collection or a new VM. */
const BRIEF_MS = 20;

/**
 * Keeps as many brief runs going as there are cores. More would only push each other out of the processor's
 * cache. A run stops counting once it has lasted or waits for something, so slow runs hold nobody back.
 */
export class CoreGate<Holder> {
  readonly #cores = navigator.hardwareConcurrency;
  readonly #enteredAt = new Map<Holder, number>();
  readonly #onOpening: () => void;
  #timer: Timer | undefined;

  constructor(onOpening: () => void) {
    this.#onOpening = onOpening;
  }

  /** If not, `onOpening` is called when that may have changed with time. */
  isOpen(): boolean {
    if (this.#enteredAt.size < this.#cores) return true;
    const briefSince = performance.now() - BRIEF_MS;
    for (const [holder, at] of this.#enteredAt) if (at < briefSince) this.#enteredAt.delete(holder);
    if (this.#enteredAt.size < this.#cores) return true;
    this.#timer ??= setTimeout(
      () => {
        this.#timer = undefined;
        this.#onOpening();
      },
      Math.min(...this.#enteredAt.values()) - briefSince,
    );
    return false;
  }

  enter(holder: Holder): void {
    this.#enteredAt.set(holder, performance.now());
  }

  /** False if `holder` no longer counted. */
  leave(holder: Holder): boolean {
    return this.#enteredAt.delete(holder);
  }
}
