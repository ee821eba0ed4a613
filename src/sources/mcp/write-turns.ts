import { sleep } from "../../pool/timers";
import { untilAborted } from "../../run/until-aborted";
import type { McpToolInfo } from "./client";
import { isLostReply } from "./lost-replies";

/** Most servers finish a call that was cancelled or whose reply was lost, and nothing says when. */
const UNANSWERED_WRITE_MS = 1000;

/**
 * Servers that keep their data in a file read it, change it and write it back with no lock. Of writes that a
 * program makes together, only the last would stay.
 */
export class WriteTurns {
  #last: Promise<unknown> = Promise.resolve();
  #freeAt = 0;

  /** Sends at once, unless the tool says that it changes the server's own data. */
  run<Result>(
    { annotations }: McpToolInfo,
    signal: AbortSignal,
    send: () => Promise<Result>,
  ): Promise<Result> {
    if (annotations?.readOnlyHint !== false || annotations.openWorldHint !== false) return send();
    const own = this.#last.then(async () => {
      if (performance.now() < this.#freeAt) await sleep(this.#freeAt - performance.now());
      signal.throwIfAborted();
      return send().catch((error) => {
        if (signal.aborted || isLostReply(error)) this.#freeAt = performance.now() + UNANSWERED_WRITE_MS;
        throw error;
      });
    });
    this.#last = own.then(
      () => {},
      () => {},
    );
    return untilAborted(() => own, signal);
  }
}
