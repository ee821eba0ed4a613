import type {
  EasyInputMessage,
  FunctionTool,
  ResponseFunctionToolCall,
  ResponseInputItem,
  ResponseOutputItem,
} from "openai/resources/responses/responses";
import type { ModelReply } from "../../code-mode/types";
import { agentTools } from "../common/agent-tools";
import { dataUrlOf, resumedAnswer } from "../common/answer";
import type { AdapterOptions, AgentTool, Answer, ToolSources } from "../common/types";
import { callWithJson, notLoaded, refusal } from "./call";

export interface ResponsesTools {
  /** The `tools` of the next request. A search adds at their end, which keeps the start cached. */
  definitions(): FunctionTool[];
  /** Makes the function calls of a response, all at once. Empty when there were none. */
  answer(
    response: { output: readonly ResponseOutputItem[] },
    options?: { signal?: AbortSignal | undefined },
  ): Promise<ResponseInputItem.FunctionCallOutput[]>;
}

/** Tools for `client.responses`, for which the SDK has no loop of its own. */
export function responsesTools<Context = unknown>(
  sources: ToolSources,
  options: AdapterOptions<Context> = {},
): ResponsesTools {
  const tools = agentTools(sources, options);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const loaded = new Set(tools.filter(({ role }) => role !== "deferred"));
  async function answerCall(
    { name, arguments: json, status }: ResponseFunctionToolCall,
    signal: AbortSignal | undefined,
  ): Promise<Answer> {
    // Arguments that were cut off before their start would pass for none.
    if (status === "incomplete") return refusal(`The call to ${name} was cut off, so it did not run.`);
    const tool = byName.get(name);
    if (!tool) return refusal(`There is no tool named ${name}.`);
    return tool.isLoaded() ? callWithJson(json, (input) => tool.call(input, { signal })) : notLoaded(name);
  }
  return {
    definitions() {
      for (const name of tools.flatMap((tool) => tool.loadedNames?.() ?? []))
        loaded.add(byName.get(name) as AgentTool);
      return Array.from(loaded, ({ name, description, inputSchema }) => ({
        type: "function",
        name,
        description,
        parameters: inputSchema(),
        // Strict mode would make every optional parameter required.
        strict: false,
      }));
    },
    answer: ({ output }, { signal } = {}) =>
      Promise.all(
        output
          .filter((item) => item.type === "function_call")
          .map(async (call) => {
            const answer = await answerCall(call, signal);
            const output = answer.images.length > 0 ? partsOf(answer) : answer.text;
            return { type: "function_call_output" as const, call_id: call.call_id, output };
          }),
      ),
  };
}

/** The message that tells the model how a paused run went on. Takes `runCode.reply(result)`. */
export function resumedMessage(reply: ModelReply): EasyInputMessage {
  return { role: "user", content: partsOf(resumedAnswer(reply)) };
}

function partsOf({ text, images }: Answer) {
  return [
    { type: "input_text" as const, text },
    ...images.map((image) => ({
      type: "input_image" as const,
      image_url: dataUrlOf(image),
      detail: "auto" as const,
    })),
  ];
}
