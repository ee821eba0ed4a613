import {
  type FunctionTool,
  tool as functionTool,
  type RunContext,
  type UserMessageItem,
} from "@openai/agents";
import type { ModelReply } from "../code-mode/types";
import { agentTools } from "./common/agent-tools";
import { dataUrlOf, resumedAnswer } from "./common/answer";
import type { AdapterOptions, AgentTool, ObjectSchema, ToolSources } from "./common/types";

export type { AdapterOptions, ToolSources };

/** The SDK's type for a schema that is not strict. It sends the schema as it is. */
type LooseSchema = ObjectSchema & { required: string[]; additionalProperties: true };

/** Tools for an `Agent`. Handlers are given the run's `context`. */
export function agentsTools<Context = unknown>(
  sources: ToolSources,
  options: AdapterOptions<Context> = {},
): FunctionTool<Context, LooseSchema>[] {
  return agentTools(sources, options).map((tool) => ({
    ...toolFor<Context>(tool),
    // The SDK would turn `get-user` into `get_user`, which may be another tool.
    name: tool.name,
  }));
}

/** The message that tells the model how a paused run went on. Takes `runCode.reply(result)`. */
export function resumedMessage(reply: ModelReply): UserMessageItem {
  const { text, images } = resumedAnswer(reply);
  const parts = images.map((image) => ({ type: "input_image" as const, image: dataUrlOf(image) }));
  return { role: "user", content: [{ type: "input_text", text }, ...parts] };
}

function toolFor<Context>(tool: AgentTool): FunctionTool<Context, LooseSchema> {
  const { name, description, asksSdk } = tool;
  const wasApproved = (run: RunContext<Context> | undefined, callId: string | undefined): boolean =>
    asksSdk !== undefined && callId !== undefined && run?.isToolApproved({ toolName: name, callId }) === true;
  return functionTool<LooseSchema, Context>({
    name,
    description,
    parameters: tool.inputSchema() as LooseSchema,
    strict: false,
    isEnabled: tool.isLoaded,
    needsApproval: asksSdk ? (run, input) => asksSdk(input, run.context) : false,
    async execute(input, run, details) {
      const { text, images } = await tool.call(input, {
        signal: details?.signal,
        context: run?.context,
        approved: wasApproved(run, details?.toolCall?.callId),
      });
      if (images.length === 0) return text;
      return [{ type: "text", text }, ...images.map((image) => ({ type: "image", image: dataUrlOf(image) }))];
    },
  });
}
