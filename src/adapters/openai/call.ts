import { runError } from "../../run/run-error";
import { answerFor } from "../common/answer";
import type { Answer } from "../common/types";

export function refusal(message: string): Answer {
  return answerFor({ error: runError("input", message) });
}

export function notLoaded(name: string): Answer {
  return refusal(`${name} is not loaded, so it did not run. Search for it first, then call it again.`);
}

/** OpenAI's APIs give arguments as text, which a model may get wrong or leave empty. */
export async function callWithJson(json: string, call: (input: unknown) => Promise<Answer>): Promise<Answer> {
  let input: unknown;
  try {
    input = JSON.parse(json.trim() || "{}");
  } catch (error) {
    return refusal(`The arguments must be a JSON object. ${(error as Error).message}`);
  }
  return call(input);
}
