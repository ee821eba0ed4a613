import type { JsonSchema } from "../../tools/types";

/** A tool as its server lists it. */
export interface McpToolInfo {
  name: string;
  title?: string | undefined;
  description?: string | undefined;
  inputSchema: JsonSchema;
  outputSchema?: JsonSchema | undefined;
  annotations?: Record<string, unknown> | undefined;
}

/** The part of the official SDK's `Client`, 1.x or 2.x, that is used here. */
export interface McpClient {
  listTools(params?: { cursor?: string }): Promise<unknown>;
  callTool(
    params: { name: string; arguments?: Record<string, unknown> },
    ...rest: unknown[]
  ): Promise<unknown>;
  request?(request: { method: string }, ...rest: unknown[]): Promise<unknown>;
  getServerCapabilities?(): { tools?: unknown } | undefined;
  ping?(): Promise<unknown>;
  readonly transport?: { onerror?: ((error: Error) => void) | undefined } | undefined;
}

interface ToolPage {
  tools: McpToolInfo[];
  nextCursor?: string;
}

/** The longest timer there is, so that the run's signal ends a call and not the SDK's 60 s default. */
export const NO_TIMEOUT = 2 ** 31 - 1;
const MAX_PAGES = 10_000;
const UNCHECKED = { safeParse: (data: unknown) => ({ success: true, data }) };

/** The method marks a 2.x client whose `callTool` was wrapped, by tracing for instance. */
function isVersion2(client: McpClient): boolean {
  return client.callTool.length === 2 || "getProtocolEra" in client;
}

export async function listAllTools(client: McpClient): Promise<McpToolInfo[]> {
  if (client.getServerCapabilities) {
    const capabilities = client.getServerCapabilities();
    if (!capabilities)
      throw new Error("The MCP client is not connected: await client.connect(transport) first.");
    if (!capabilities.tools) return [];
  }
  const tools: McpToolInfo[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await listPage(client, cursor ? { cursor } : {});
    for (const tool of page.tools) tools.push(tool);
    cursor = page.nextCursor;
    if (cursor && (cursors.has(cursor) || cursors.add(cursor).size >= MAX_PAGES)) {
      throw new Error(`The MCP server's list of tools does not end (stopped after ${cursors.size} pages).`);
    }
  } while (cursor);
  return tools;
}

function listPage(client: McpClient, params: { cursor?: string }): Promise<ToolPage> {
  // In 1.x, `listTools` compiles every output schema, and one bad schema would lose all the tools.
  const page =
    client.request && !isVersion2(client)
      ? client.request({ method: "tools/list", params } as { method: string }, UNCHECKED)
      : client.listTools(params);
  return page as Promise<ToolPage>;
}

export function callTool(client: McpClient, tool: McpToolInfo, input: unknown, signal: AbortSignal) {
  const params = { name: tool.name, arguments: input as Record<string, unknown> };
  const options = { signal, timeout: NO_TIMEOUT };
  if (!isVersion2(client)) return client.callTool(params, undefined, options);
  // Given an output schema, the SDK would throw away the result of a call that has already had its effect.
  const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema };
  return client.callTool(params, { ...options, toolDefinition });
}
