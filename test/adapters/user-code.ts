// Never run: examples.test.ts compiles it, with the examples, as a user's project would.
import Anthropic from "@anthropic-ai/sdk";
import { Agent, run } from "@openai/agents";
import { generateText, type LanguageModel, type ModelMessage, streamText, ToolLoopAgent, tool } from "ai";
import { codeModeTool, ToolSearch } from "bun-codemode";
import * as ai from "bun-codemode/ai";
import * as anthropic from "bun-codemode/anthropic";
import * as openai from "bun-codemode/openai";
import * as agents from "bun-codemode/openai-agents";
import OpenAI from "openai";
import { z } from "zod";
import { get_weather } from "../../examples/weather";

declare const model: LanguageModel;
type User = { id: string };

const own = tool({ inputSchema: z.object({ n: z.number() }), execute: ({ n }) => n * 2 });
const imported = await ai.fromAiTools({ own }, { needsApproval: ["own"] });
const runCode = codeModeTool({ tools: { imported } });
const sources = { run_code: runCode, tool_search: new ToolSearch([get_weather]), get_weather, ...imported };
const reply = runCode.reply(await runCode.resume("", {}));
const perUser = { session: (user: User) => user.id };

const messages: ModelMessage[] = [ai.resumedMessage(reply)];
generateText({
  model,
  messages,
  tools: { own, ...ai.aiTools(sources, { context: { id: "" }, ...perUser }) },
});
streamText({ model, messages, tools: ai.aiTools(runCode, perUser), toolsContext: { run_code: { id: "" } } });
new ToolLoopAgent({ model, tools: ai.aiTools(sources) });

new Anthropic().beta.messages.toolRunner({
  model: "",
  max_tokens: 1,
  stream: true,
  messages: [anthropic.resumedMessage(reply)],
  tools: anthropic.anthropicTools(sources, { onPause: ({ runId }) => runId.length }),
});

const client = new OpenAI();
const chat = {
  model: "",
  messages: [openai.resumedChatMessage(reply)],
  tools: openai.chatTools(sources, perUser),
};
client.chat.completions.runTools({ ...chat, toolContext: { id: "" } });
client.chat.completions.runTools({ ...chat, stream: true });
client.responses.create({
  input: [openai.resumedMessage(reply)],
  tools: openai.responsesTools(sources).definitions(),
});

const agent = new Agent<User>({
  name: "",
  tools: agents.agentsTools(sources, { session: (user) => user.id }),
});
run(agent, [agents.resumedMessage(reply)], { context: { id: "" } });
