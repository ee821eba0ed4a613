import { clip } from "../../display/clip";
import type { StandardIssue, StandardResult, StandardSchema } from "../standard-schema";
import { DATE_TIME_EXAMPLES, MAX_LINE, MAX_PROBLEMS, type Outcome, received } from "./outcome";
import { keysOf, valueAt, withinUnion } from "./standard-issues";

export function parseStandard(schema: StandardSchema, args: unknown): Outcome | Promise<Outcome> {
  const outcomeOf = (result: StandardResult): Outcome | Promise<Outcome> => {
    if (!result.issues) return { input: result.value };
    const issues = result.issues.slice(0, MAX_PROBLEMS + 1).flatMap((issue) => withinUnion(issue, args));
    // The signature says `cursor?: string`, and not that the library tells `undefined` from left out.
    if (issues.some((issue) => isOnUndefinedField(issue, args))) {
      const defined = (
        require("./undefined-fields") as typeof import("./undefined-fields")
      ).withoutUndefinedFields(args);
      if (defined !== args) return parseStandard(schema, defined);
    }
    const problems = issues.map((issue) => {
      const path = keysOf(issue);
      return {
        path,
        message: `${clip(issue.message, MAX_LINE)}${adviceOn(issue)} (got ${received(valueAt(args, path))})`,
      };
    });
    return { problems };
  };
  const result = schema["~standard"].validate(args);
  return result instanceof Promise ? result.then(outcomeOf) : outcomeOf(result);
}

function isOnUndefinedField(issue: StandardIssue, args: unknown): boolean {
  const path = keysOf(issue);
  const holder = Object(valueAt(args, path.slice(0, -1)));
  return Object.hasOwn(holder, path.at(-1) ?? "") && valueAt(args, path) === undefined;
}

/** The rules that zod holds a text to, and does not name. */
function adviceOn({ message, pattern, note }: StandardIssue): string {
  if (typeof pattern !== "string") return "";
  if (typeof note === "string") return `: ${note}, it must match ${clip(pattern, MAX_LINE)}`;
  if (message !== "Invalid ISO datetime") return "";
  const rule = new RegExp(pattern.slice(1, -1));
  const example = DATE_TIME_EXAMPLES.find((text) => rule.test(text));
  return example ? `: write it in UTC, like "${example}"` : "";
}
