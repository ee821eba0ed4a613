import { runError } from "../../run/run-error";
import { answerFor } from "../common/answer";
import type { AgentTool, Answer, SdkCall } from "../common/types";

export function refusal(message: string): Answer {
  return answerFor({ error: runError("input", message) });
}

/** OpenAI's APIs give arguments as text, which a model may get wrong or leave empty. */
export async function callWithJson(
  tool: Pick<AgentTool, "call">,
  json: string,
  call: SdkCall,
): Promise<Answer> {
  let input: unknown;
  try {
    input = JSON.parse(json.trim() || "{}");
  } catch (error) {
    return refusal(`The arguments must be a JSON object. ${(error as Error).message}`);
  }
  return tool.call(input, call);
}
