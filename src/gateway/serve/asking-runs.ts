import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { ApprovalRequest, Approver, RunResult } from "../../code-mode/types";
import { questionFor } from "./elicitation";

type Request = ServerContext["mcpReq"];
export type StartRun = (signal: AbortSignal, approve: Approver) => Promise<RunResult>;

/** How long a run that ended between two requests keeps its result for a late answer. */
const RESULT_KEPT_MS = 10 * 60_000;
/** The SDK's client gives up on a request after this many rounds, and the model would never see the result. */
export const MAX_ROUNDS = 10;

/**
 * From protocol revision 2026-07-28, a server asks by ending the request with its questions, and the
 * client repeats the request with the answers. The run stays alive in between, so nothing runs twice.
 */
export class AskingRuns {
  readonly #waiting = new Map<string, AskingRun>();

  async serve(start: StartRun, code: string, request: Request): Promise<RunResult | InputRequiredResult> {
    const state = request.requestState<string>();
    const run = state === undefined ? new AskingRun(start, code) : this.#take(state, code);
    run.answer(request.inputResponses);
    const result = await run.advance(request.signal);
    if (result) return result;

    // Unguessable and good for one use, so an answer cannot be forged or replayed.
    const requestState = crypto.randomUUID();
    this.#waiting.set(requestState, run);
    void run.ended.then(() => {
      if (!this.#waiting.has(requestState)) return;
      setTimeout(() => this.#waiting.delete(requestState), RESULT_KEPT_MS).unref();
    });
    return inputRequired({ inputRequests: run.ask(), requestState });
  }

  abortAll(): void {
    for (const run of this.#waiting.values()) run.abort();
    this.#waiting.clear();
  }

  #take(state: string, code: string): AskingRun {
    const run = this.#waiting.get(state);
    if (run?.code !== code) {
      const message = "No run waits for this answer: it has expired or was answered already.";
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    this.#waiting.delete(state);
    return run;
  }
}

interface Question {
  form: ReturnType<typeof questionFor>;
  decide(approved: boolean): void;
}

class AskingRun {
  readonly code: string;
  readonly ended: Promise<RunResult>;
  readonly #controller = new AbortController();
  #unasked: Question[] = [];
  #asked: Question[] = [];
  #rounds = 0;
  #onQuestion = () => {};

  constructor(start: StartRun, code: string) {
    this.code = code;
    const approve = (request: ApprovalRequest) =>
      new Promise<boolean>((decide) => {
        if (this.#rounds === MAX_ROUNDS) {
          throw new Error(
            `one run can ask ${MAX_ROUNDS} times; make the remaining calls in a new run, together in Promise.all`,
          );
        }
        this.#unasked.push({ form: questionFor(request), decide });
        this.#onQuestion();
      });
    this.ended = start(this.#controller.signal, approve);
  }

  readonly abort = (): void => this.#controller.abort();

  /** Waits for the result, or for something to ask. `signal` rules the run only until then. */
  async advance(signal: AbortSignal): Promise<RunResult | undefined> {
    const hasQuestions = new Promise<undefined>((resolve) => {
      // A turn of the event loop lets calls made together be asked together.
      this.#onQuestion = () => void setImmediate(resolve, undefined);
      if (this.#unasked.length > 0) this.#onQuestion();
    });
    if (signal.aborted) this.abort();
    signal.addEventListener("abort", this.abort);
    const result = await Promise.race([this.ended, hasQuestions]);
    signal.removeEventListener("abort", this.abort);
    return result;
  }

  ask() {
    this.#rounds++;
    this.#asked = this.#unasked.splice(0);
    return Object.fromEntries(
      this.#asked.map(({ form }, index) => [`approval-${index}`, inputRequired.elicit(form)]),
    );
  }

  /** Anything but an acceptance is a denial, a missing answer too. */
  answer(responses: Request["inputResponses"]): void {
    for (const [index, { decide }] of this.#asked.splice(0).entries()) {
      const response = inputResponse(responses, `approval-${index}`);
      decide(response.kind === "elicit" && response.action === "accept");
    }
  }
}
