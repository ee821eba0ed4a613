import type {
  HttpServerHandle,
  ServedTool,
  ServeHttpOptions,
  ServeOptions,
  StdioServerHandle,
} from "./types";

// `require` keeps the SDK, and its types, away from programs that only use `mcpTools`.

/** Serves `run_code` over this process's stdin and stdout. Nothing else may write to stdout. */
export function serveStdio(tool: ServedTool, options: ServeOptions = {}): StdioServerHandle {
  return require("./stdio").listenOnStdio(tool, options);
}

/** Serves `run_code` over Streamable HTTP, at `/mcp`. */
export function serveHttp(tool: ServedTool, options: ServeHttpOptions = {}): HttpServerHandle {
  return require("./http").listenOnHttp(tool, options);
}
