import { clearTimeout, clocksAreFaked, setTimeout } from "../pool/timers";

/** A run's clock. It can be stopped while the run only waits for a person. */
export class Deadline {
  readonly #onExpiry: () => void;
  #remainingMs: number;
  #startedAt = 0;
  #timer: Timer | undefined;

  constructor(ms: number, onExpiry: () => void) {
    this.#remainingMs = ms;
    this.#onExpiry = onExpiry;
  }

  /** True even while a busy event loop keeps the timer from firing. */
  get hasPassed(): boolean {
    return (
      this.#timer !== undefined &&
      performance.now() - this.#startedAt > this.#remainingMs &&
      !clocksAreFaked()
    );
  }

  start(): void {
    if (this.#timer) return;
    this.#startedAt = performance.now();
    this.#timer = setTimeout(this.#onExpiry, Math.max(this.#remainingMs, 0));
  }

  stop(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!clocksAreFaked()) this.#remainingMs -= performance.now() - this.#startedAt;
  }
}
