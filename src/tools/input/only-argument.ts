import type { SchemaTool } from "../types";
import { isFields } from "../values";
import { ToolInputError } from "./outcome";

/** The host's to give. A program's own mean nothing, so none of its data is lost with them. */
const CALL_FIELDS = ["signal", "context"];

/** Refuses `update({ id }, { status })`. What `ids.map(tool)` or a Set's `forEach` adds does no harm. */
export function onlyArgument(args: unknown[], tool: SchemaTool, calledAs: string): unknown {
  const [input, second] = args;
  if (!isFields(second) || second === input || Object.keys(second).every((key) => CALL_FIELDS.includes(key)))
    return input;
  const problem = { path: [], message: "got a second argument. Put every field in the first" };
  throw new ToolInputError(calledAs, [problem], tool.tsSignature);
}
