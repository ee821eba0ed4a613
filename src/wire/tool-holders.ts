/** What models call an object that holds the tools, mostly after other libraries. */
export const TOOL_HOLDERS: ReadonlySet<string> = new Set([
  "tools",
  "codemode",
  "functions",
  "api",
  "mcp",
  "globalThis",
]);
