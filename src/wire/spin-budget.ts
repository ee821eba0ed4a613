/** Waking a sleeping process costs as much as a whole short run. */
const MAX_SPIN_MS = 2;
/** As long as the other side takes over a simple call. */
const ANSWER_MS = 0.005;
/** The same if it must first wake up. */
const WAKING_MS = 0.2;
const MAX_SKIPPED_WAITS = 128;
/** The first spin has to be compiled, which a process's first run should not wait for. */
const FIRST_WAITS = 4;
const HAS_SECOND_CORE = navigator.hardwareConcurrency > 1;

/** Decides whether a wait begins by spinning. Spins that do not pay become rarer and rarer. */
class Backoff {
  readonly #limitMs: number;
  #penalty = 0;
  /** Both must pass: waits may come seconds apart, or hundreds in a millisecond. */
  #waitsToSkip = FIRST_WAITS;
  #resumesAt = 0;
  #forgivesAt = 0;

  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  /** The cores are busy, or the waits are long. */
  get isBackingOff(): boolean {
    return this.#penalty >= 2;
  }

  /** How many ms this wait may spin. If above 0, the caller reports with `spent`. */
  allowance(): number {
    if (this.#waitsToSkip === 0)
      return !this.isBackingOff || performance.now() >= this.#resumesAt ? this.#limitMs : 0;
    this.#waitsToSkip--;
    return 0;
  }

  /** A spin that lost its core to other work also ends past the limit, and so counts as a miss. */
  spent(ms: number): void {
    const now = performance.now();
    if (ms >= this.#limitMs) {
      this.#waitsToSkip = Math.floor(this.#penalty);
      this.#resumesAt = now + this.#penalty * this.#limitMs;
      this.#penalty = Math.min(this.#penalty * 2 + 0.5, MAX_SKIPPED_WAITS);
    } else if (now >= this.#forgivesAt) {
      this.#penalty *= 0.9;
      this.#forgivesAt = now + this.#limitMs / 4;
    }
  }
}

/** A spin yields its core between looks. A linger does not, so it is short, and safe on a busy machine. */
export class SpinBudget extends Backoff {
  readonly #busyLingers = new Backoff(WAKING_MS);

  constructor() {
    super(MAX_SPIN_MS);
  }

  /** Waits a moment for `ready`, and gives its last answer. */
  linger(ready: () => boolean): boolean {
    if (!HAS_SECOND_CORE) return ready();
    if (!this.isBackingOff) pauseUntil(ready, ANSWER_MS);
    else if (!ready()) {
      // It pays only while the two sides are on different cores.
      const allowance = this.#busyLingers.allowance();
      if (allowance > 0) this.#busyLingers.spent(pauseUntil(ready, allowance));
    }
    return ready();
  }
}

/** Gives the ms that it waited. */
function pauseUntil(ready: () => boolean, limitMs: number): number {
  const start = performance.now();
  let waited = 0;
  for (; waited < limitMs && !ready(); waited = performance.now() - start) Atomics.pause();
  return waited;
}
