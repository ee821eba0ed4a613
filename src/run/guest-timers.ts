import { clearTimeout, setTimeout } from "../pool/timers";
import { MAX_TIMER_MS, ProtocolError } from "../wire/messages";

/** The program's pending timers. */
export class GuestTimers {
  readonly #fire: (id: number) => void;
  readonly #pending = new Map<number, { delayMs: number; timer: Timer | undefined }>();
  #held: boolean;

  /** While `held`, timers are noted but not started. */
  constructor(fire: (id: number) => void, held: boolean) {
    this.#fire = fire;
    this.#held = held;
  }

  get size(): number {
    return this.#pending.size;
  }

  set(id: number, delayMs: number): void {
    if (!(delayMs >= 0 && delayMs <= MAX_TIMER_MS)) throw new ProtocolError("a delay is out of range");
    this.clear(id);
    const expire = (): void => {
      this.#pending.delete(id);
      this.#fire(id);
    };
    this.#pending.set(id, { delayMs, timer: this.#held ? undefined : setTimeout(expire, delayMs) });
  }

  clear(id: number): void {
    clearTimeout(this.#pending.get(id)?.timer);
    this.#pending.delete(id);
  }

  release(): void {
    this.#held = false;
    for (const [id, { delayMs }] of [...this.#pending]) this.set(id, delayMs);
  }

  clearAll(): void {
    for (const id of this.#pending.keys()) this.clear(id);
  }
}
