import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { RunCodeService } from "./run-code-service";
import type { ServedTool, ServeOptions, StdioServerHandle } from "./types";

export function listenOnStdio(tool: ServedTool, options: ServeOptions): StdioServerHandle {
  const service = new RunCodeService(tool, options);
  const { promise: closed, resolve } = Promise.withResolvers<void>();

  // The SDK takes `onclose` for itself, and every way of ending passes through `close`.
  class WatchedTransport extends StdioServerTransport {
    override async close(): Promise<void> {
      await super.close();
      service.close();
      resolve();
    }
  }

  const server = serveStdio(({ era }) => service.createServer(era), { transport: new WatchedTransport() });
  const close = () => server.close();
  return { closed, close, [Symbol.asyncDispose]: close };
}
