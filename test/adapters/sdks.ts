// Each SDK's real agent loop, against a scripted model on loopback. Tests see what crossed the wire.
import { createAnthropic } from "@ai-sdk/anthropic";
import Anthropic from "@anthropic-ai/sdk";
import { Agent, OpenAIResponsesModel, run, setTracingDisabled } from "@openai/agents";
import { generateText, isStepCount, streamText } from "ai";
import OpenAI from "openai";
import { scriptedModel } from "../../examples/scripted/model";
import * as ai from "../../src/adapters/ai";
import * as anthropic from "../../src/adapters/anthropic";
import * as openai from "../../src/adapters/openai";
import * as agents from "../../src/adapters/openai-agents";

setTracingDisabled(true);

const clientOptions = (baseURL) => ({ baseURL, apiKey: "scripted", maxRetries: 0 });
export const aiModel = (url) => createAnthropic(clientOptions(url))("claude-sonnet-5-6");
export const openAiClient = (url) => new OpenAI(clientOptions(url));
export const agentFor = (url, tools) =>
  new Agent({ name: "Test", model: new OpenAIResponsesModel(openAiClient(url), "scripted"), tools });

const aiLoop = (generate) => ({
  tools: ai.aiTools,
  resumed: ai.resumedMessage,
  async loop(url, tools, messages, abortSignal) {
    const result = await generate({
      model: aiModel(url),
      tools,
      messages,
      abortSignal,
      stopWhen: isStepCount(9),
    });
    await result.text;
  },
});

const anthropicLoop = (stream) => ({
  tools: anthropic.anthropicTools,
  resumed: anthropic.resumedMessage,
  loop: (url, tools, messages, signal) =>
    new Anthropic(clientOptions(url)).beta.messages
      .toolRunner({ model: "scripted", max_tokens: 1000, tools, messages, stream }, { signal })
      .runUntilDone(),
});

export const sdks = {
  generateText: aiLoop(generateText),
  streamText: aiLoop(streamText),
  toolRunner: anthropicLoop(false),
  "streaming toolRunner": anthropicLoop(true),
  runTools: {
    tools: openai.chatTools,
    resumed: openai.resumedChatMessage,
    callFound: (name, input) => ({ name: "call_tool", input: { name, input } }),
    loop: (url, tools, messages, signal) =>
      openAiClient(url).chat.completions.runTools({ model: "scripted", tools, messages }, { signal }).done(),
  },
  responses: {
    tools: openai.responsesTools,
    resumed: openai.resumedMessage,
    async loop(url, tools, messages, signal) {
      const client = openAiClient(url);
      for (let input = messages; input.length > 0;) {
        const params = { model: "scripted", tools: tools.definitions(), input };
        input = await tools.answer(await client.responses.create(params, { signal }), { signal });
      }
    },
  },
  agents: {
    tools: agents.agentsTools,
    resumed: agents.resumedMessage,
    loop: (url, tools, messages, signal) => run(agentFor(url, tools), messages, { signal }),
  },
};

function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [value, ...Object.values(value).flatMap(objectsIn)];
}

const textOf = (content) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");

/** One request, read in the same way for all three APIs. */
function read(body) {
  const history = objectsIn(body.messages ?? body.input);
  const referenced = history
    .filter(({ type }) => type === "tool_reference")
    .map(({ tool_name }) => tool_name);
  const tools = (body.tools ?? []).map((tool) => tool.function ?? tool);
  return {
    body,
    tools,
    /** The tools whose definitions the model is shown. */
    shown: tools
      .filter((tool) => !tool.defer_loading || referenced.includes(tool.name))
      .map(({ name }) => name),
    results: history
      .filter(
        ({ type, role }) => type === "tool_result" || type === "function_call_output" || role === "tool",
      )
      .map(({ content, output }) => textOf(content ?? output)),
    images: history.flatMap(({ type, source, image_url }) => {
      if (type === "image") return `data:${source.media_type};base64,${source.data}`;
      return type === "image_url" || type === "input_image" ? (image_url.url ?? image_url) : [];
    }),
  };
}

/** Anthropic's runner sends only what is new, and the server keeps the rest. */
const continued = (earlier, body) => ({
  ...earlier,
  ...body,
  messages: [...earlier.messages, ...body.messages],
});

/** A model that gives `turns`, then ends. */
export function modelWith(turns) {
  const requests = [];
  const model = scriptedModel((body) => {
    requests.push(read(body.thread?.type === "continue" ? continued(requests.at(-1).body, body) : body));
    return turns[requests.length - 1] ?? "Done.";
  });
  return { ...model, requests };
}

export async function converse(
  sdk,
  tools,
  turns,
  { signal, messages = [{ role: "user", content: "Go." }] } = {},
) {
  using model = modelWith(turns);
  await sdk.loop(model.url, tools, messages, signal);
  const last = model.requests.at(-1);
  return { ...last, requests: model.requests, reply: () => JSON.parse(last.results.at(-1)) };
}

export const program = (code) => [{ name: "run_code", input: { code } }];
export const search = (query) => [{ name: "tool_search", input: { query } }];
export const callFound = (sdk, name, input) => [sdk.callFound?.(name, input) ?? { name, input }];
