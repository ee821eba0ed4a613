import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import { ToolError } from "@anthropic-ai/sdk/lib/tools/ToolError";
import type {
  BetaImageBlockParam,
  BetaMessageParam,
  BetaTextBlockParam,
} from "@anthropic-ai/sdk/resources/beta";
import type { ModelReply } from "../code-mode/types";
import type { ImageType } from "../tools/image";
import { agentTools } from "./common/agent-tools";
import { resumedAnswer } from "./common/answer";
import type { AdapterOptions, Answer, ToolSources } from "./common/types";

export type { AdapterOptions, ToolSources };

/** The API's limit on a request. */
const MAX_SCHEMA_MB = 32;

/** Tools for `client.beta.messages.toolRunner`. The list never changes, so searching keeps the prompt cache. */
export function anthropicTools<Context = unknown>(
  sources: ToolSources,
  options: AdapterOptions<Context> = {},
): BetaRunnableTool<unknown>[] {
  let chars = 0;
  const counted = <Schema>(schema: Schema): Schema => {
    chars += JSON.stringify(schema).length;
    if (chars <= MAX_SCHEMA_MB * 2 ** 20) return schema;
    throw new RangeError(
      `anthropicTools: the tools' schemas are over the ${MAX_SCHEMA_MB} MB that a request can hold, deferred ones ` +
        "included. Give so large a set to codeModeTool, which sends a tool's type only once it is found.",
    );
  };
  return agentTools(sources, options).map((tool) => ({
    type: "custom",
    name: tool.name,
    description: tool.description,
    input_schema: counted(tool.inputSchema()),
    ...(tool.role === "deferred" && { defer_loading: true }),
    parse: (input) => input,
    async run(input, call) {
      const answer = await tool.call(input, { signal: call?.signal });
      // The API refuses a result that mixes references with anything else.
      if (answer.found?.length)
        return answer.found.map((tool_name) => ({ type: "tool_reference", tool_name }));
      // It also refuses an image in an error result. The text still says that the call failed.
      if (answer.images.length > 0) return blocksOf(answer);
      if (answer.failed) throw new ToolError(answer.text);
      return answer.text;
    },
  }));
}

/** The message that tells the model how a paused run went on. Takes `runCode.reply(result)`. */
export function resumedMessage(reply: ModelReply): BetaMessageParam {
  return { role: "user", content: blocksOf(resumedAnswer(reply)) };
}

function blocksOf({ text, images }: Answer): (BetaTextBlockParam | BetaImageBlockParam)[] {
  return [
    { type: "text", text },
    ...images.map(
      ({ mimeType, data }): BetaImageBlockParam => ({
        type: "image",
        source: { type: "base64", media_type: mimeType as ImageType, data },
      }),
    ),
  ];
}
