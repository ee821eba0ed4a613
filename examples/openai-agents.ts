import { Agent, run } from "@openai/agents";
import { codeModeTool } from "bun-codemode";
import { agentsTools } from "bun-codemode/openai-agents";
import { get_weather } from "./weather";

const tools = agentsTools(codeModeTool({ tools: { get_weather } }));
const agent = new Agent({ name: "Forecaster", tools });
console.log((await run(agent, "Which is warmest: Oslo, Lima or Cairo?")).finalOutput);
