import type { RunnableToolFunctionWithoutParse } from "openai/lib/RunnableFunction";
import type { ChatCompletionMessageParam, ChatCompletionUserMessageParam } from "openai/resources/chat";
import type { ChatCompletionRunner } from "openai/resources/chat/completions";
import type { Attachment, ModelReply } from "../../code-mode/types";
import { namesInReply } from "../../search/reply";
import { agentTools } from "../common/agent-tools";
import { dataUrlOf, resumedAnswer } from "../common/answer";
import type { AdapterOptions, AgentTool, Answer, SdkCall, ToolSources } from "../common/types";
import { callWithJson, notLoaded, refusal } from "./call";

type ChatTool = Pick<AgentTool, "name" | "description" | "inputSchema"> & {
  call(input: unknown, call: SdkCall, history: ChatCompletionMessageParam[]): Promise<Answer>;
};
type Runner = Pick<ChatCompletionRunner<unknown>, "messages"> & {
  on(event: "message", listener: (message: ChatCompletionMessageParam) => void): unknown;
  off(event: "message", listener: (message: ChatCompletionMessageParam) => void): unknown;
};

const CALL_TOOL = "call_tool";

/** Tools for `client.chat.completions.runTools`. Its list is fixed, so found tools go through `call_tool`. */
export function chatTools<Context = unknown>(
  sources: ToolSources,
  options: AdapterOptions<Context> = {},
): RunnableToolFunctionWithoutParse[] {
  const all = agentTools(sources, options);
  const deferred = new Map(all.filter(({ role }) => role === "deferred").map((tool) => [tool.name, tool]));
  const tools: ChatTool[] = all
    .filter(({ role }) => role !== "deferred")
    .map((tool) => (tool.role === "search" ? showingSchemas(tool, deferred) : tool));
  if (deferred.size > 0) {
    if (tools.some(({ name }) => name === CALL_TOOL))
      throw new TypeError(`Two tools are named "${CALL_TOOL}".`);
    tools.push(dispatcher(deferred));
  }
  return tools.map((tool) => ({
    type: "function",
    function: {
      name: tool.name,
      description: tool.description,
      parameters: tool.inputSchema(),
      async function(json, runner, context) {
        const call: SdkCall = { signal: runner.controller.signal, context };
        const { text, images } = await callWithJson(json, (input) => tool.call(input, call, runner.messages));
        if (images.length > 0) showAfterResults(runner, tool.name, images);
        return text;
      },
    },
  }));
}

/** The message that tells the model how a paused run went on. Takes `runCode.reply(result)`. */
export function resumedChatMessage(reply: ModelReply): ChatCompletionUserMessageParam {
  const { text, images } = resumedAnswer(reply);
  return userMessage(text, images);
}

function showingSchemas(search: AgentTool, deferred: Map<string, AgentTool>): ChatTool {
  return {
    ...search,
    description: `${search.description} Call them through ${CALL_TOOL}.`,
    async call(input, call) {
      const answer = await search.call(input, call);
      const tools = answer.found
        ?.flatMap((name) => deferred.get(name) ?? [])
        .map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema() }));
      return { ...answer, text: JSON.stringify({ ...JSON.parse(answer.text), tools }) };
    },
  };
}

function dispatcher(deferred: Map<string, AgentTool>): ChatTool {
  return {
    name: CALL_TOOL,
    description: "Call a tool that a search has found.",
    inputSchema: () => ({
      type: "object",
      properties: {
        name: { type: "string" },
        input: { type: "object", description: "The tool's parameters.", additionalProperties: true },
      },
      required: ["name"],
    }),
    async call(request, call, history) {
      const { name, input, ...others } = Object(request);
      const tool = deferred.get(name);
      if (!tool) return refusal(`There is no tool named ${name}. Search for one.`);
      if (!tool.isLoaded() && !wasFound(name, history)) return notLoaded(name);
      const [stray] = Object.keys(others);
      if (stray === undefined) return tool.call(input ?? {}, call);
      return refusal(
        `${CALL_TOOL} has no field ${JSON.stringify(stray)}, so ${name} did not run. Put all its parameters in "input".`,
      );
    },
  };
}

/** Tools that are made anew for a stored conversation have only its search results to go by. */
function wasFound(name: string, history: ChatCompletionMessageParam[]): boolean {
  return history.some(({ role, content }) => {
    if (role !== "tool") return false;
    const text = typeof content === "string" ? content : content.map((part) => part.text).join("");
    return namesInReply(text).includes(name);
  });
}

/** A tool message holds only text, and nothing may come between a turn's calls and their results. */
function showAfterResults(runner: Runner, toolName: string, images: Attachment[]): void {
  const turn = runner.messages.findLast((message) => message.role === "assistant");
  const lastCall = turn?.tool_calls?.findLast(({ type }) => type === "function");
  runner.on("message", function onMessage(message) {
    if (message.role !== "tool" || message.tool_call_id !== lastCall?.id) return;
    runner.off("message", onMessage);
    runner.messages.push(
      userMessage(`These images are output of ${toolName}, and not from the user.`, images),
    );
  });
}

function userMessage(text: string, images: Attachment[]): ChatCompletionUserMessageParam {
  const parts = images.map((image) => ({ type: "image_url" as const, image_url: { url: dataUrlOf(image) } }));
  return { role: "user", content: [{ type: "text", text }, ...parts] };
}
