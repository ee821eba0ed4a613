import { anthropic } from "@ai-sdk/anthropic";
import { generateText, isStepCount } from "ai";
import { codeModeTool } from "bun-codemode";
import { aiTools } from "bun-codemode/ai";
import { get_weather } from "./weather";

const tools = aiTools(codeModeTool({ tools: { get_weather } }));
const prompt = "Which is warmest: Oslo, Lima or Cairo?";
const model = anthropic("claude-sonnet-5-6");
console.log((await generateText({ model, tools, prompt, stopWhen: isStepCount(10) })).text);
