/** Waking a sleeping process costs as much as a whole short run. */
const MAX_SPIN_MS = 2;
const MAX_SKIPPED_WAITS = 128;
/** About 5 µs: as long as the other side takes over a simple call. */
const LINGER_PAUSES = navigator.hardwareConcurrency > 1 ? 150 : 0;

/** Waits a moment for `ready`, with no system call to be in when it comes. */
export function linger(ready: () => boolean): boolean {
  for (let pauses = 0; pauses < LINGER_PAUSES && !ready(); pauses++) Atomics.pause();
  return ready();
}

/** Decides whether a wait begins by spinning. Spins that do not pay become rarer and rarer. */
export class SpinBudget {
  #penalty = 0;
  #waitsToSkip = 0;

  /** The cores are busy, or the waits are long. */
  get isBackingOff(): boolean {
    return this.#penalty >= 2;
  }

  /** How many ms this wait may spin. If above 0, the caller reports with `spent`. */
  allowance(): number {
    if (this.#waitsToSkip === 0) return MAX_SPIN_MS;
    this.#waitsToSkip--;
    return 0;
  }

  /** A spin that lost its core to other work also ends past the limit, and so counts as a miss. */
  spent(ms: number): void {
    if (ms < MAX_SPIN_MS) {
      this.#penalty *= 0.9;
      return;
    }
    this.#waitsToSkip = Math.floor(this.#penalty);
    this.#penalty = Math.min(this.#penalty * 2 + 0.5, MAX_SKIPPED_WAITS);
  }
}
