export { serveHttp, serveStdio } from "./gateway/serve";
export type * from "./gateway/serve/types";
export type { McpClient, McpToolInfo } from "./sources/mcp/client";
export { type McpTool, type McpToolsOptions, mcpTools } from "./sources/mcp/mcp-tools";
