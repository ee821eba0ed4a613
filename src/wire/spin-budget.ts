import { yieldCore } from "../../ffi/libc";
import { Backoff } from "./backoff";

/** Waking a sleeping process costs as much as a whole short run. */
const MAX_SPIN_MS = 2;
/** As long as the other side takes over a simple call. */
const ANSWER_MS = 0.005;
/** The same if it must first wake up. */
const WAKING_MS = 0.2;
const HAS_SECOND_CORE = navigator.hardwareConcurrency > 1;

/**
 * Decides how a wait begins. A spin yields its core between looks. A linger does not, so it is short, and safe
 * on a busy machine.
 */
export class SpinBudget {
  /** A spin that loses its core costs the run milliseconds. One that only lasts too long costs it nothing. */
  readonly #keepsCore = new Backoff(0.05, MAX_SPIN_MS);
  readonly #endsInTime = new Backoff(0.5, 0);
  /** These pay only while the two sides are on different cores. */
  readonly #busyLingers = new Backoff(0.1, WAKING_MS);
  #lostCore = false;

  get coresAreBusy(): boolean {
    return this.#keepsCore.isBackingOff;
  }

  /** How many ms this wait may spin. If above 0, the caller reports with `spent`. */
  allowance(): number {
    const keepsCore = this.#keepsCore.allows();
    return this.#endsInTime.allows() && keepsCore ? MAX_SPIN_MS : 0;
  }

  yieldCore(): void {
    const start = performance.now();
    yieldCore();
    if (performance.now() - start > MAX_SPIN_MS / 2) this.#lostCore = true;
  }

  spent(ms: number): void {
    const inTime = ms < MAX_SPIN_MS;
    if (this.#lostCore || inTime) this.#keepsCore.report(!this.#lostCore);
    if (!this.#lostCore) this.#endsInTime.report(inTime);
    this.#lostCore = false;
  }

  /** Waits a moment for `ready`, and gives its last answer. */
  linger(ready: () => boolean): boolean {
    if (!HAS_SECOND_CORE) return ready();
    if (!this.coresAreBusy) return pauseUntil(ready, ANSWER_MS);
    if (!ready() && this.#busyLingers.allows()) this.#busyLingers.report(pauseUntil(ready, WAKING_MS));
    return ready();
  }
}

/** False if it took longer than `limitMs`. */
function pauseUntil(ready: () => boolean, limitMs: number): boolean {
  for (const end = performance.now() + limitMs; !ready(); Atomics.pause()) {
    if (performance.now() > end) return false;
  }
  return true;
}
