import { codeModeTool } from "bun-codemode";
import { chatTools } from "bun-codemode/openai";
import OpenAI from "openai";
import { get_weather } from "./weather";

const tools = chatTools(codeModeTool({ tools: { get_weather } }));
const messages = [{ role: "user" as const, content: "Which is warmest: Oslo, Lima or Cairo?" }];
const runner = new OpenAI().chat.completions.runTools({ model: "gpt-4.1", tools, messages });
console.log(await runner.finalContent());
