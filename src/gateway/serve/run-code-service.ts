import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Approver, CodeModeTool, RunResult } from "../../code-mode/types";
import { NO_TIMEOUT } from "../../sources/mcp/client";
import { IDENTITY } from "../identity";
import { AskingRuns, type StartRun } from "./asking-runs";
import { questionFor, refuseWithoutElicitation, showsForms } from "./elicitation";
import { OpenQuestions } from "./open-questions";
import type { ServedTool, ServeOptions } from "./types";

const TOOL_NAME = "run_code";

/** `run_code` as an MCP tool. The SDK wants a new server for each connection or HTTP request. */
export class RunCodeService {
  readonly #tool: ServedTool;
  readonly #askClient: boolean;
  readonly #session: string | undefined;
  readonly #askingRuns = new AskingRuns();
  readonly #questions = new OpenQuestions();

  constructor(tool: ServedTool, { askClient = false, session }: ServeOptions) {
    this.#tool = tool;
    this.#askClient = askClient;
    this.#session = session;
  }

  /** `legacy` is the SDK's word for the revisions before 2026-07-28. */
  createServer(era: "legacy" | "modern"): Server {
    const server = new Server(IDENTITY, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", async () => {
      const { description, input } = await this.#tool;
      return { tools: [{ name: TOOL_NAME, description, inputSchema: input }] };
    });
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq: request }) => {
      if (params.name !== TOOL_NAME) {
        const message = `There is no tool ${JSON.stringify(params.name)}. Call it from a program given to ${TOOL_NAME}.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      const tool = await this.#tool;
      // `run` turns anything but a string into an error that the model can read.
      const code = params.arguments?.code as string;
      const outcome = await this.#run(tool, code, request, era === "legacy" ? server : undefined);
      return "resultType" in outcome ? outcome : toolResult(tool, outcome);
    });
    return server;
  }

  close(): void {
    this.#askingRuns.abortAll();
  }

  #run(tool: CodeModeTool, code: string, request: ServerContext["mcpReq"], legacyServer: Server | undefined) {
    const { signal } = request;
    const session = this.#session;
    if (!this.#askClient) return tool.run(code, { signal, session });
    const envelope: Record<string, unknown> = request.envelope ?? {};
    const capabilities = legacyServer?.getClientCapabilities() ?? envelope[CLIENT_CAPABILITIES_META_KEY];
    if (!showsForms(capabilities as ClientCapabilities | undefined)) {
      return tool.run(code, { signal, session, approve: refuseWithoutElicitation });
    }
    const start: StartRun = (signal, approve) =>
      tool.run(code, { signal, session, approve: this.#questions.givingWay(tool, approve) });
    if (!legacyServer) return this.#askingRuns.serve(start, code, request);
    const approve: Approver = async (call) => {
      const question = { method: "elicitation/create" as const, params: questionFor(call) };
      const { action } = await request.send(question, { signal: call.signal, timeout: NO_TIMEOUT });
      return action === "accept";
    };
    return start(signal, approve);
  }
}

function toolResult(tool: CodeModeTool, result: RunResult): CallToolResult {
  const reply = tool.reply(result);
  const { text, images } = typeof reply === "string" ? { text: reply, images: [] } : reply;
  return { content: [{ type: "text", text }, ...images], ...(!result.ok && { isError: true }) };
}
