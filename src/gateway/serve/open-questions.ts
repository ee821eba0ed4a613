import type { Approver, CodeModeTool } from "../../code-mode/types";
import { untilAborted } from "../../run/until-aborted";

/** Well within the 30 s for which a run waits for an isolate. */
const PATIENCE_MS = 10_000;

/** A client may leave with its question open, and say nothing. A few such runs would hold every isolate. */
export class OpenQuestions {
  readonly #patienceMs: number;
  #waitingRuns = 0;

  constructor(patienceMs = PATIENCE_MS) {
    this.#patienceMs = patienceMs;
  }

  /** For one run. Its questions fail if they stay open while only such runs keep another from starting. */
  givingWay(tool: CodeModeTool, approve: Approver): Approver {
    const gaveWay = new AbortController();
    let open = 0;
    let timer: Timer | undefined;
    const check = (): void => {
      const { queued, isolates } = tool.stats();
      if (queued > 0 && isolates <= this.#waitingRuns)
        gaveWay.abort(new Error("no answer came, and another run needed its sandbox"));
    };
    return async (request) => {
      if (open++ === 0) {
        this.#waitingRuns++;
        timer = setInterval(check, this.#patienceMs);
      }
      try {
        return await untilAborted(() => approve(request), AbortSignal.any([gaveWay.signal, request.signal]));
      } finally {
        if (--open === 0) {
          this.#waitingRuns--;
          clearInterval(timer);
        }
      }
    };
  }
}
