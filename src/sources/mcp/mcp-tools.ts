import { defineTool } from "../../tools/define-tool";
import { ANY, checkOptions } from "../../tools/options";
import { asImported } from "../../tools/schema/imported";
import { READS_REPEATS } from "../../tools/tool";
import type { SchemaTool } from "../../tools/types";
import { type ApprovalRule, approvalsFor } from "../approval-rule";
import { plainCopy } from "../plain-copy";
import { type Carrier, checkSendable } from "../sendable";
import { CallsInFlight } from "./calls-in-flight";
import { callTool, listAllTools, type McpClient, type McpToolInfo } from "./client";
import { type McpResult, valueOfResult } from "./result";
import { WriteTurns } from "./write-turns";

export interface McpToolsOptions {
  needsApproval?: ApprovalRule<McpToolInfo> | undefined;
  /** Lets writes overlap, for a server that is known to keep them all. */
  parallelWrites?: boolean | undefined;
}

export type McpTool = SchemaTool;

/** The size is four times what a program may pass by default, so only repeated parts come near it. */
const PLAIN_JSON: Carrier = { maxBytes: 2 ** 26, extraTypes: [] };

/** A namespace of the tools that a connected client's server lists now. The caller still owns the client. */
export async function mcpTools(
  client: McpClient,
  options: McpToolsOptions = {},
): Promise<Record<string, McpTool>> {
  if (typeof client?.listTools !== "function" || typeof client.callTool !== "function") {
    throw new TypeError("mcpTools needs a connected Client of the official MCP SDK.");
  }
  checkOptions("mcpTools", options, {
    needsApproval: ANY,
    parallelWrites: ["true or false", (value) => typeof value === "boolean"],
  });
  const tools = await listAllTools(client);
  const needsApproval = approvalsFor(tools, options.needsApproval);
  const calls = new CallsInFlight(client);
  const turns = options.parallelWrites ? undefined : new WriteTurns();
  const define = (tool: McpToolInfo) =>
    defineTool({
      name: tool.name,
      description: tool.description ?? tool.title ?? "",
      parameters: asImported(tool.inputSchema ?? { type: "object" }),
      ...(tool.outputSchema && { returns: tool.outputSchema }),
      ...(tool.annotations && { annotations: tool.annotations }),
      applyDefaults: "required",
      needsApproval: needsApproval(tool),
      async handler(input, { signal }) {
        const send = () => calls.run(signal, (own) => callTool(client, tool, input, own));
        return valueOfResult((await (turns?.run(tool, signal, send) ?? send())) as McpResult);
      },
    });
  return Object.fromEntries(tools.map((tool) => [tool.name, parsingAsJson(define(tool))]));
}

/** Validates what the server will get. The check is part of parsing, so that nobody is asked to approve a call that cannot be sent. */
function parsingAsJson(tool: McpTool): McpTool {
  const validate = tool.parse;
  tool.parse = (args, calledAs) => {
    checkSendable(args, PLAIN_JSON);
    return validate(plainCopy(args, Number), calledAs);
  };
  return Object.assign(tool, { [READS_REPEATS]: "all" });
}
