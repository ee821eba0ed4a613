import { type Client, SdkHttpError, type StandardSchemaV1 } from "@modelcontextprotocol/client";
import type { McpClient } from "../../sources/mcp/client";
import { type McpTool, mcpTools } from "../../sources/mcp/mcp-tools";
import type { Entry } from "../config/schema";
import { connect } from "./connect";
import { ProcessTransport } from "./process-transport";
import type { SourceContext } from "./source";

type CallParameters = Parameters<Client["callTool"]>;

export async function mcpSource(entry: Entry, context: SourceContext): Promise<Record<string, McpTool>> {
  const client = await connect(entry, context);
  return mcpTools(
    client.transport instanceof ProcessTransport
      ? withExitReport(client, client.transport, context)
      : withSessionRenewal(client, () => connect(entry, context)),
    { needsApproval: entry.needsApproval },
  );
}

function passingOnTo(current: () => Client): Omit<McpClient, "callTool"> {
  return {
    getServerCapabilities: () => current().getServerCapabilities(),
    listTools: (params) => current().listTools(params),
    request: (request, schema) => current().request(request, schema as StandardSchemaV1),
  };
}

/** A process is not started again: its state would be gone, and the program would not know. */
function withExitReport(client: Client, transport: ProcessTransport, context: SourceContext): McpClient {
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

/** A server answers 404 to a session that it has dropped, without running the call, and expects a new one. */
function withSessionRenewal(first: Client, reconnect: () => Promise<Client>): McpClient {
  let client = first;
  let renewal: Promise<void> | undefined;

  async function renew(): Promise<void> {
    try {
      client = await reconnect();
    } finally {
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
        return await used.callTool(params, options as CallParameters[1]);
      } catch (error) {
        if (!(error instanceof SdkHttpError && error.status === 404 && used.transport?.sessionId))
          throw error;
        if (used === client) renewal ??= renew();
        await renewal;
        return client.callTool(params, options as CallParameters[1]);
      }
    },
  };
}
