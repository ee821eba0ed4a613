import { type Client, SdkHttpError, SseError, type StandardSchemaV1 } from "@modelcontextprotocol/client";
import { untilAborted } from "../../run/until-aborted";
import type { McpClient } from "../../sources/mcp/client";
import { type McpTool, mcpTools } from "../../sources/mcp/mcp-tools";
import type { ExpandedEntry } from "../config/variables";
import { connectToProcess, connectToUrl } from "./connect";
import type { ProcessTransport } from "./process-transport";
import type { SourceContext } from "./source";

type CallParameters = Parameters<Client["callTool"]>;

/** The tools of the process that was `started` for an entry, or else of the entry's URL. */
export async function mcpSource(
  entry: ExpandedEntry,
  context: SourceContext,
  started: ProcessTransport | undefined,
): Promise<Record<string, McpTool>> {
  const client = started
    ? withExitReport(await connectToProcess(started, entry, context), context)
    : await withSessionRenewal(entry, context);
  return mcpTools(client, { needsApproval: entry.needsApproval, parallelWrites: entry.parallelWrites });
}

function passingOnTo(current: () => Client): Omit<McpClient, "callTool"> {
  return {
    getServerCapabilities: () => current().getServerCapabilities(),
    listTools: (params) => current().listTools(params),
    request: (request, schema) => current().request(request, schema as StandardSchemaV1),
  };
}

/** A process is not started again: its state would be gone, and the program would not know. */
function withExitReport(client: Client, context: SourceContext): McpClient {
  const transport = client.transport as ProcessTransport;
  const report = () => `The server's process ${transport.ending}.`;
  client.onclose = () => {
    if (!context.signal.aborted) context.log(report());
  };
  return {
    ...passingOnTo(() => client),
    callTool: (params, options) =>
      client.callTool(params, options as CallParameters[1]).catch((error) => {
        throw transport.ending ? new Error(report()) : error;
      }),
  };
}

/** A server refuses a session that it has dropped, without running the call. Many say 400 in place of 404. */
function isUnknownSession(error: unknown, client: Client): boolean {
  if (!(error instanceof SdkHttpError && client.transport?.sessionId)) return false;
  return error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message));
}

async function withSessionRenewal(entry: ExpandedEntry, context: SourceContext): Promise<McpClient> {
  let client = await open(context.signal);
  let renewal: Promise<void> | undefined;

  async function open(signal: AbortSignal): Promise<Client> {
    const opened = await connectToUrl(entry, { ...context, signal });
    // An SSE session ends with its stream. Left alone, the stream would reopen as a session never initialized.
    opened.onerror = (error) => void (error instanceof SseError && opened.close());
    return opened;
  }

  async function renew(): Promise<void> {
    const late = new AbortController();
    const reason = new Error(`The server gave no new session within ${context.startupTimeout} ms.`);
    const timer = setTimeout(() => late.abort(reason), context.startupTimeout).unref();
    const signal = AbortSignal.any([context.signal, late.signal]);
    try {
      client = await untilAborted(() => open(signal), signal);
      context.log("The server had dropped its session. A new one has begun, without what the old one held.");
    } finally {
      clearTimeout(timer);
      renewal = undefined;
    }
  }

  return {
    ...passingOnTo(() => client),
    get transport() {
      return client.transport;
    },
    async callTool(params, options) {
      const used = client;
      try {
        if (used.transport) return await used.callTool(params, options as CallParameters[1]);
      } catch (error) {
        if (!isUnknownSession(error, used)) throw error;
      }
      if (used === client) renewal ??= renew();
      await renewal;
      return client.callTool(params, options as CallParameters[1]);
    },
  };
}
