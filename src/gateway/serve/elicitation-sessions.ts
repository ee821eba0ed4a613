import { isInitializeRequest, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { showsForms } from "./elicitation";
import type { RunCodeService } from "./run-code-service";

/** Clients seldom say goodbye, so the least recently used session makes room. Its client starts a new one. */
export const MAX_SESSIONS = 1000;

/**
 * Before revision 2026-07-28, a client answers a question in a request of its own, which only a session
 * can lead back to the run. So such clients get one if they can show questions. All others stay stateless.
 */
export class ElicitationSessions {
  readonly #service: RunCodeService;
  readonly #sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();

  constructor(service: RunCodeService) {
    this.#service = service;
  }

  /** Gives nothing for a request that neither has a session nor needs one. */
  async handle(request: Request, parsedBody: unknown): Promise<Response | undefined> {
    const id = request.headers.get("mcp-session-id");
    if (id === null) {
      const canAsk = isInitializeRequest(parsedBody) && showsForms(parsedBody.params.capabilities);
      return canAsk ? (await this.#open()).handleRequest(request, { parsedBody }) : undefined;
    }
    const transport = this.#sessions.get(id);
    if (!transport) return new Response("The session has ended: initialize again.", { status: 404 });
    this.#sessions.delete(id);
    this.#sessions.set(id, transport);
    return transport.handleRequest(request, { parsedBody });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((transport) => transport.close()));
  }

  async #open(): Promise<WebStandardStreamableHTTPServerTransport> {
    const id = crypto.randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessioninitialized: async () => {
        this.#sessions.set(id, transport);
        if (this.#sessions.size > MAX_SESSIONS) await this.#sessions.values().next().value?.close();
      },
    });
    transport.onclose = () => this.#sessions.delete(id);
    await this.#service.createServer("legacy").connect(transport);
    return transport;
  }
}
