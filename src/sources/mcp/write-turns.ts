import { untilAborted } from "../../run/until-aborted";
import type { McpToolInfo } from "./client";

/**
 * Servers that keep their data in a file read it, change it and write it back with no lock. Of writes that a
 * program makes together, only the last would stay.
 */
export class WriteTurns {
  #last: Promise<unknown> = Promise.resolve();

  /** Sends at once, unless the tool says that it changes the server's own data. */
  run<Result>(
    { annotations }: McpToolInfo,
    signal: AbortSignal,
    send: () => Promise<Result>,
  ): Promise<Result> {
    if (annotations?.readOnlyHint !== false || annotations.openWorldHint !== false) return send();
    const own = this.#last.then(send);
    this.#last = own.then(
      () => {},
      () => {},
    );
    return untilAborted(() => own, signal);
  }
}
