import { Backoff } from "../wire/backoff";

/** A collection has a fixed cost of about two contexts. More often than this, it would slow the median run. */
const RUNS_BETWEEN_COLLECTIONS = 5;

/**
 * Decides when to collect between runs. A little at a time keeps the heap small and holds up no run for long,
 * provided that it fits into the gap before the next one.
 */
export class Litter {
  readonly #fitsGap = new Backoff(0.1, 0);
  #runs = 0;

  clear(): void {
    this.#runs = 0;
  }

  /** Counts a run. Hurried ones leave no gap to fit. For any other, the caller reports with `collected`. */
  isDueAfterRun(hurried: boolean): boolean {
    return ++this.#runs >= RUNS_BETWEEN_COLLECTIONS && (hurried || this.#fitsGap.allows());
  }

  collected(inTime: boolean): void {
    this.#fitsGap.report(inTime);
  }
}
