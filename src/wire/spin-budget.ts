import { yieldCore } from "../../ffi/libc";
import { Backoff } from "./backoff";

/** Waking a sleeping process costs as much as a whole short run. */
const MAX_SPIN_MS = 2;
/** About what a sleep and a waking would cost. */
const LINGER_MS = 0.06;
/** On a busy machine they cost more, and the other side must often wake up first. */
const BUSY_LINGER_MS = 0.2;
/** Ends a linger where a test's fake timers hold the clock still. */
const MAX_LINGER_LOOKS = 20_000;

/**
 * Decides how a wait begins. A spin yields its core between looks. A linger does not, so it is short, and safe
 * on a busy machine.
 */
export class SpinBudget {
  /** A spin that loses its core costs the run milliseconds. One that only lasts too long costs it nothing. */
  readonly #keepsCore = new Backoff(0.05, MAX_SPIN_MS);
  readonly #endsInTime = new Backoff(0.5, 0);
  readonly #comesBack = new Backoff(0.05, MAX_SPIN_MS);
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

  /** Lets a peer on this core take its turn, and gives the answer of `ready`. A third process may take the turn. */
  handOver(ready: () => boolean): boolean {
    if (!this.#comesBack.allows()) return false;
    const start = performance.now();
    yieldCore();
    this.#comesBack.report(performance.now() - start < MAX_SPIN_MS / 2);
    return ready();
  }

  /** Waits a moment for `ready`, and gives its last answer. Only for a peer on another core. */
  linger(ready: () => boolean): boolean {
    const end = performance.now() + (this.coresAreBusy ? BUSY_LINGER_MS : LINGER_MS);
    for (let looks = 0; !ready(); looks++) {
      if (performance.now() > end || looks > MAX_LINGER_LOOKS) return false;
      Atomics.pause();
    }
    return true;
  }
}
