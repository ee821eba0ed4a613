import { listPage, type McpClient, type McpTransport } from "./client";
import { failLostReplies } from "./lost-replies";

/** The calls that wait on one client. Each ends when its signal fires or the server goes away. */
export class CallsInFlight {
  readonly #client: McpClient;
  readonly #calls = new Set<AbortController>();
  readonly #unanswered = new Set<unknown>();
  #watched: McpClient["transport"];
  #probing = false;

  constructor(client: McpClient) {
    this.#client = client;
  }

  /** Each call has its own signal: SDK 1.x never removes its listener, and would cancel finished calls. */
  async run<Result>(signal: AbortSignal, send: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    this.#watchTransport();
    const call = new AbortController();
    const abort = () => call.abort(signal.reason);
    signal.addEventListener("abort", abort);
    this.#calls.add(call);
    try {
      return await send(call.signal);
    } catch (error) {
      throw call.signal.aborted ? call.signal.reason : withStatus(error);
    } finally {
      this.#calls.delete(call);
      // A cancelled call gets no answer.
      if (this.#calls.size === 0) this.#unanswered.clear();
      signal.removeEventListener("abort", abort);
    }
  }

  /** When an HTTP server dies in mid-reply, the SDK reports a transport error and leaves the call waiting. */
  #watchTransport(): void {
    const { transport } = this.#client;
    if (!transport || transport === this.#watched) return;
    this.#watched = transport;
    failLostReplies(transport as McpTransport, this.#unanswered);
    const { onerror } = transport;
    transport.onerror = (error) => {
      onerror?.(error);
      if (this.#calls.size > 0 && !this.#probing) void this.#probe();
    };
  }

  async #probe(): Promise<void> {
    const waiting = [...this.#calls];
    this.#probing = true;
    try {
      // Revision 2026-07-28 has no `ping`.
      await listPage(this.#client);
    } catch (error) {
      if (!isConnectionFailure(error)) return;
      for (const call of waiting) call.abort(new Error("The connection to the MCP server was lost."));
    } finally {
      this.#probing = false;
    }
  }
}

/** Any reply, even a refusal, shows that the server lives. */
function isConnectionFailure(error: unknown): boolean {
  return (
    error instanceof Error && "code" in error && /^(ECONN|Connection|FailedToOpen)/.test(String(error.code))
  );
}

/** The SDK's message has only the reply's body, which a proxy often leaves empty. */
function withStatus(error: unknown): unknown {
  if (error instanceof Error && "status" in error && typeof error.status === "number")
    error.message = `HTTP ${error.status}. ${error.message}`;
  return error;
}
