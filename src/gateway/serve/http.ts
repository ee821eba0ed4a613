import { createMcpHandler, DEFAULT_MAX_REQUEST_BODY_SIZE, PARSE_ERROR } from "@modelcontextprotocol/server";
import { ElicitationSessions } from "./elicitation-sessions";
import { httpGuard } from "./http-guard";
import { RunCodeService } from "./run-code-service";
import type { HttpServerHandle, ServedTool, ServeHttpOptions } from "./types";

const PATH = "/mcp";

export function listenOnHttp(tool: ServedTool, options: ServeHttpOptions): HttpServerHandle {
  const { host = "127.0.0.1", port = 3000 } = options;
  const refusalOf = httpGuard(host, options);
  const service = new RunCodeService(tool, options);
  const stateless = createMcpHandler(({ era }) => service.createServer(era));
  const sessions = options.askClient ? new ElicitationSessions(service) : undefined;

  async function respond(request: Request): Promise<Response> {
    let parsedBody: unknown;
    try {
      if (request.method === "POST") parsedBody = await request.json();
    } catch {
      const error = { code: PARSE_ERROR, message: "The request's body is not JSON." };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 400 });
    }
    return (await sessions?.handle(request, parsedBody)) ?? stateless.fetch(request, { parsedBody });
  }

  const server = Bun.serve({
    hostname: host,
    port,
    development: false,
    reusePort: false,
    maxRequestBodySize: DEFAULT_MAX_REQUEST_BODY_SIZE,
    routes: {
      [PATH]: (request, server) => {
        const refusal = refusalOf(request);
        if (refusal) return refusal;
        // A run, or a person deciding, may be silent for longer than Bun's 10 s.
        server.timeout(request, 0);
        return respond(request);
      },
    },
    fetch: () => new Response(`MCP is served at ${PATH}.`, { status: 404 }),
  });

  async function close(): Promise<void> {
    service.close();
    await Promise.all([stateless.close(), sessions?.close(), server.stop(true)]);
  }
  return { url: new URL(PATH, server.url), close, [Symbol.asyncDispose]: close };
}
