const MAX_SKIPPED_WAITS = 128;
/** The first spin has to be compiled, which a process's first run should not wait for. */
const FIRST_WAITS = 4;

/** Makes a way of waiting rarer and rarer while it does not pay. */
export class Backoff {
  readonly #forgiveness: number;
  readonly #restMs: number;
  #penalty = 0;
  /** Both must pass: waits may come seconds apart, or hundreds in a millisecond. */
  #waitsToSkip = FIRST_WAITS;
  #resumesAt = 0;
  #forgivesAt = 0;

  /** A hit takes `forgiveness` off the penalty, as a share. Each wait skipped stands for at least `restMs`. */
  constructor(forgiveness: number, restMs: number) {
    this.#forgiveness = forgiveness;
    this.#restMs = restMs;
  }

  get isBackingOff(): boolean {
    return this.#penalty >= 2;
  }

  /** Counts a wait. If true, the caller reports how it went. */
  allows(): boolean {
    if (this.#waitsToSkip === 0) return !this.isBackingOff || performance.now() >= this.#resumesAt;
    this.#waitsToSkip--;
    return false;
  }

  report(paid: boolean): void {
    const now = performance.now();
    if (!paid) {
      this.#waitsToSkip = Math.floor(this.#penalty);
      this.#resumesAt = now + this.#penalty * this.#restMs;
      this.#penalty = Math.min(this.#penalty * 2 + 0.5, MAX_SKIPPED_WAITS);
    } else if (now >= this.#forgivesAt) {
      this.#penalty *= 1 - this.#forgiveness;
      this.#forgivesAt = now + this.#restMs / 4;
    }
  }
}
