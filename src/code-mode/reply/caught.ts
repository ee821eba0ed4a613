import { isObject } from "../../tools/values";
import type { RunError, RunResult } from "../types";

/** How the engines word a missing variable or member, after whatever the program put before it. */
const ENGINE_FAULT =
  /(Can't find variable: \S+|[\w$]+ is not defined)$|[\w$.]+ is not a function\. \(In '.*|undefined is not an object \(evaluating '.*/;
const MAX_MESSAGE_CHARS = 500;

/** A mistake that the program caught, and then returned or logged last, as in `main().catch(console.error)`. */
export function caughtFault({ result, log }: RunResult): RunError | undefined {
  for (const told of [result, log.at(-1), ...(isObject(result) ? [result.error, result.message] : [])]) {
    const text = told instanceof Error ? told.message : told;
    const match = typeof text === "string" && text.length <= MAX_MESSAGE_CHARS && ENGINE_FAULT.exec(text);
    if (match) return { kind: "thrown", name: match[1] ? "ReferenceError" : "TypeError", message: match[0] };
  }
  return undefined;
}
