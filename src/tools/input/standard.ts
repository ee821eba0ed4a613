import { clip } from "../../display/clip";
import type { StandardResult, StandardSchema } from "../standard-schema";
import { DATE_TIME_EXAMPLE, MAX_LINE, MAX_PROBLEMS, type Outcome, received } from "./outcome";
import { keysOf, valueAt, withinUnion } from "./standard-issues";

export function parseStandard(schema: StandardSchema, args: unknown): Outcome | Promise<Outcome> {
  const outcomeOf = (result: StandardResult): Outcome => {
    if (!result.issues) return { input: result.value };
    const problems = result.issues
      .slice(0, MAX_PROBLEMS + 1)
      .flatMap((issue) => withinUnion(issue, args))
      .map((issue) => {
        const path = keysOf(issue);
        const value = valueAt(args, path);
        // zod's default takes no offset, and does not say so.
        const advice =
          issue.message === "Invalid ISO datetime" ? `: write it in UTC, ${DATE_TIME_EXAMPLE}` : "";
        return { path, message: `${clip(issue.message, MAX_LINE)}${advice} (got ${received(value)})` };
      });
    return { problems };
  };
  const result = schema["~standard"].validate(args);
  return result instanceof Promise ? result.then(outcomeOf) : outcomeOf(result);
}
