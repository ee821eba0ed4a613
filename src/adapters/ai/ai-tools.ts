import { jsonSchema, type ModelMessage, type Tool, toolSearch, type UserModelMessage } from "ai";
import type { ModelReply } from "../../code-mode/types";
import { MAX_MATCHES } from "../../search/find";
import { ToolSearch } from "../../search/tool-search";
import { agentTools } from "../common/agent-tools";
import { resumedAnswer } from "../common/answer";
import type { AdapterOptions, AgentTool, Answer, ToolSources } from "../common/types";
import { conversation } from "./conversation";

type AiTools<Context> = Record<string, Tool<unknown, unknown, Context>>;

/** Tools for `generateText`, `streamText` and `ToolLoopAgent`. */
export function aiTools<Context = unknown>(
  sources: ToolSources,
  options: AdapterOptions<Context> = {},
): AiTools<Context> {
  const tools = agentTools(sources, options);
  const ownNames = new Set(tools.map(({ name }) => name));
  return Object.fromEntries(
    tools.map((tool) => [
      tool.name,
      tool.role === "search" ? searchTool(tool, ownNames) : callableTool(tool),
    ]),
  ) as AiTools<Context>;
}

/** The message that tells the model how a paused run went on. Takes `runCode.reply(result)`. */
export function resumedMessage(reply: ModelReply): UserModelMessage {
  return { role: "user", content: partsOf(resumedAnswer(reply)) };
}

/** The SDK's own search with our ranking, so that it loads the matches and finds them again in the history. */
function searchTool(tool: AgentTool, ownNames: ReadonlySet<string>): Tool {
  return toolSearch({
    maxResults: MAX_MATCHES,
    async search({ query, tools }) {
      const { found, text } = await tool.call({ query }, {});
      if (!found) throw new Error(text);
      // The SDK's own deferred tools may stand beside ours, and have no other search.
      const rivals = tools.filter(({ name }) => !ownNames.has(name) || found.includes(name));
      if (rivals.every(({ name }) => ownNames.has(name))) return found;
      const together = new ToolSearch(rivals);
      await together.execute({ query });
      // That ranking knows neither parameters nor `rank`, so our best keep their places.
      return [
        ...found.slice(0, MAX_MATCHES / 2),
        ...together.promotedTools().map(({ name }) => name),
        ...found,
      ];
    },
  });
}

function callableTool(tool: AgentTool): Tool {
  const { asksSdk } = tool;
  return {
    description: tool.description,
    inputSchema: jsonSchema(tool.inputSchema),
    deferLoading: !tool.isLoaded(),
    ...(asksSdk && { needsApproval: (input, { context }) => asksSdk(input, context) }),
    execute: (input, { abortSignal, context, messages, toolCallId }) =>
      conversation.run(messages, () =>
        tool.call(input, {
          signal: abortSignal,
          context,
          approved: asksSdk !== undefined && wasApproved(toolCallId, messages),
        }),
      ),
    toModelOutput: ({ output }: { output: Answer }) =>
      output.images.length > 0
        ? { type: "content", value: partsOf(output) }
        : { type: output.failed ? "error-text" : "text", value: output.text },
  };
}

/** Reaching `execute` proves nothing: any `toolApproval` function makes the SDK skip `needsApproval`. */
function wasApproved(toolCallId: string, messages: ModelMessage[]): boolean {
  const last = messages.at(-1);
  if (last?.role !== "tool") return false;
  const approved = new Set(
    last.content.flatMap((part) =>
      part.type === "tool-approval-response" && part.approved ? part.approvalId : [],
    ),
  );
  return messages.some(
    ({ content }) =>
      typeof content !== "string" &&
      content.some(
        (part) =>
          part.type === "tool-approval-request" &&
          part.toolCallId === toolCallId &&
          approved.has(part.approvalId),
      ),
  );
}

function partsOf({ text, images }: Answer) {
  return [
    { type: "text" as const, text },
    ...images.map(({ mimeType, data }) => ({
      type: "file" as const,
      mediaType: mimeType,
      data: { type: "data" as const, data },
    })),
  ];
}
