import type { Approver, CodeModeTool } from "../../code-mode/types";
import { untilAborted } from "../../run/until-aborted";

/** Twice this is well within the 30 s for which a run waits for an isolate. */
const CHECK_EVERY_MS = 10_000;

/** A client may leave with its question open, and say nothing. A few such runs would hold every isolate. */
export class OpenQuestions {
  readonly #checkEveryMs: number;
  #waitingRuns = 0;

  constructor(checkEveryMs = CHECK_EVERY_MS) {
    this.#checkEveryMs = checkEveryMs;
  }

  /**
   * For one run. A question fails if, at two checks in a row, only such runs keep another from starting.
   * A run that catches this gets no more time for its next question.
   */
  givingWay(tool: CodeModeTool, approve: Approver): Approver {
    let open = 0;
    let hasGivenWay = false;
    return async (request) => {
      const gaveWay = new AbortController();
      let wasInTheWay = false;
      const check = (): void => {
        const { queued, isolates } = tool.stats();
        const isInTheWay = queued > 0 && isolates <= this.#waitingRuns;
        if (isInTheWay && (wasInTheWay || hasGivenWay)) {
          hasGivenWay = true;
          gaveWay.abort(new Error("no answer came, and another run needed its sandbox"));
        }
        wasInTheWay = isInTheWay;
      };
      const timer = setInterval(check, this.#checkEveryMs);
      if (open++ === 0) this.#waitingRuns++;
      if (hasGivenWay) check();
      const signal = AbortSignal.any([gaveWay.signal, request.signal]);
      try {
        return await untilAborted(() => approve({ ...request, signal }), signal);
      } finally {
        clearInterval(timer);
        if (--open === 0) this.#waitingRuns--;
      }
    };
  }
}
