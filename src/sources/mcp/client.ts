import type { JsonSchema } from "../../tools/types";
import { MAX_TIMER_MS } from "../../wire/messages";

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
  readonly transport?: { onerror?: ((error: Error) => void) | undefined } | undefined;
}

type RpcMessage = Record<string, unknown>;

export interface McpTransport {
  send(message: RpcMessage, options?: { onRequestStreamEnd?(): void }): Promise<void>;
  onmessage?(message: RpcMessage, extra?: unknown): void;
}

interface ToolPage {
  tools: McpToolInfo[];
  nextCursor?: string | null;
}

/** The longest timer there is, so that the run's signal ends a call and not the SDK's 60 s default. */
export const NO_TIMEOUT = MAX_TIMER_MS;
const MAX_PAGES = 10_000;
/** A schema that accepts anything, as 1.x and as 2.x call one. */
const UNCHECKED = {
  safeParse: (data: unknown) => ({ success: true, data }),
  "~standard": { version: 1, vendor: "bun-codemode", validate: (value: unknown) => ({ value }) },
};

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
  const tools = new Map<string, McpToolInfo>();
  const followed = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const known = tools.size;
    const { tools: listed, nextCursor } = await listPage(client, cursor);
    for (const tool of listed) tools.set(tool.name, tool);
    // An empty string is a cursor like any other, but some servers end with one and then start over.
    if (typeof nextCursor !== "string" || (cursor === "" && tools.size === known)) return [...tools.values()];
    if (followed.has(nextCursor) || followed.add(nextCursor).size >= MAX_PAGES) {
      throw new Error(`The MCP server's list of tools does not end (stopped after ${followed.size} pages).`);
    }
    cursor = nextCursor;
  }
}

/** Goes around `listTools`, which loses every tool over one bad schema, and in 2.x may answer from a cache. */
export function listPage(client: McpClient, cursor?: string): Promise<ToolPage> {
  const request = { method: "tools/list", params: cursor === undefined ? {} : { cursor } };
  return (client.request?.(request, UNCHECKED) ?? client.listTools(request.params)) as Promise<ToolPage>;
}

export function callTool(client: McpClient, tool: McpToolInfo, input: unknown, signal: AbortSignal) {
  const params = { name: tool.name, arguments: input as Record<string, unknown> };
  const options = { signal, timeout: NO_TIMEOUT };
  if (!isVersion2(client)) return client.callTool(params, undefined, options);
  // Given an output schema, the SDK would throw away the result of a call that has already had its effect.
  const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema };
  return client.callTool(params, { ...options, toolDefinition });
}
