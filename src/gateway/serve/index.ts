import { ANY, checkOptions, type Rules } from "../../tools/options";
import type {
  HttpServerHandle,
  ServedTool,
  ServeHttpOptions,
  ServeOptions,
  StdioServerHandle,
} from "./types";

const RULES: Rules<ServeOptions> = {
  askClient: ANY,
  session: ["a string", (value) => typeof value === "string"],
};
const HTTP_RULES: Rules<ServeHttpOptions> = {
  ...RULES,
  port: ANY,
  host: ANY,
  token: ANY,
  allowedHosts: ["an array of host names", Array.isArray],
};

// `require` keeps the SDK, and its types, away from programs that only use `mcpTools`.

/** Serves `run_code` over this process's stdin and stdout. Nothing else may write to stdout. */
export function serveStdio(tool: ServedTool, options: ServeOptions = {}): StdioServerHandle {
  checkTool("serveStdio", tool);
  checkOptions("serveStdio", options, RULES);
  return require("./stdio").listenOnStdio(tool, options);
}

/** Serves `run_code` over Streamable HTTP, at `/mcp`. */
export function serveHttp(tool: ServedTool, options: ServeHttpOptions = {}): HttpServerHandle {
  checkTool("serveHttp", tool);
  checkOptions("serveHttp", options, HTTP_RULES);
  return require("./http").listenOnHttp(tool, options);
}

function checkTool(owner: string, tool: ServedTool): void {
  if (tool instanceof Promise || typeof tool?.run === "function") return;
  throw new TypeError(`${owner} needs what codeModeTool returns, or a promise of it.`);
}
