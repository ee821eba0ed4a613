import Anthropic from "@anthropic-ai/sdk";
import { codeModeTool } from "bun-codemode";
import { anthropicTools } from "bun-codemode/anthropic";
import { get_weather } from "./weather";

const tools = anthropicTools(codeModeTool({ tools: { get_weather } }));
const messages = [{ role: "user" as const, content: "Which is warmest: Oslo, Lima or Cairo?" }];
const params = { model: "claude-sonnet-5-6", max_tokens: 4096, tools, messages };
const { content } = await new Anthropic().beta.messages.toolRunner(params);
console.log(content.find((block) => block.type === "text")?.text);
