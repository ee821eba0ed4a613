import { codeModeTool } from "bun-codemode";
import { responsesTools } from "bun-codemode/openai";
import OpenAI from "openai";
import { get_weather } from "./weather";

const tools = responsesTools(codeModeTool({ tools: { get_weather } }));
const client = new OpenAI();
const ask = (input: string | OpenAI.Responses.ResponseInput, previous_response_id: string | null) =>
  client.responses.create({ model: "gpt-6-sol", tools: tools.definitions(), input, previous_response_id });

let response = await ask("Which is warmest: Oslo, Lima or Cairo?", null);
while (response.output.some(({ type }) => type === "function_call")) {
  response = await ask(await tools.answer(response), response.id);
}
console.log(response.output_text);
