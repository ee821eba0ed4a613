import { Backoff } from "../wire/backoff";

const COLLECT_AFTER_MS = 1.8;
const CONTEXT_MS = 0.35;

/**
 * Decides when to collect between runs. A little at a time holds up no run for long, provided that it fits into the
 * gap before the next one. Garbage is guessed from the time that went into making it.
 */
export class Litter {
  readonly #fitsGap = new Backoff(0.1, 0);
  #ms = 0;

  add(runMs: number): void {
    this.#ms += CONTEXT_MS + runMs;
  }

  clear(): void {
    this.#ms = 0;
  }

  /** Runs that come back to back leave no gap to fit. For any other, the caller reports with `collected`. */
  isDue(hurried: boolean): boolean {
    return this.#ms >= COLLECT_AFTER_MS && (hurried || this.#fitsGap.allows());
  }

  collected(inTime: boolean): void {
    this.#fitsGap.report(inTime);
  }
}
