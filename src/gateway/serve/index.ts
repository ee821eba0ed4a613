import { ANY, checkOptions, type Rules } from "../../sources/options";
import type {
  HttpServerHandle,
  ServedTool,
  ServeHttpOptions,
  ServeOptions,
  StdioServerHandle,
} from "./types";

const HTTP_RULES: Rules<ServeHttpOptions> = {
  askClient: ANY,
  port: ANY,
  host: ANY,
  token: ANY,
  allowedHosts: ["an array of host names", Array.isArray],
};

// `require` keeps the SDK, and its types, away from programs that only use `mcpTools`.

/** Serves `run_code` over this process's stdin and stdout. Nothing else may write to stdout. */
export function serveStdio(tool: ServedTool, options: ServeOptions = {}): StdioServerHandle {
  checkOptions("serveStdio", options, { askClient: ANY });
  return require("./stdio").listenOnStdio(tool, options);
}

/** Serves `run_code` over Streamable HTTP, at `/mcp`. */
export function serveHttp(tool: ServedTool, options: ServeHttpOptions = {}): HttpServerHandle {
  checkOptions("serveHttp", options, HTTP_RULES);
  return require("./http").listenOnHttp(tool, options);
}
