import { clip } from "../../display/clip";
import type { StandardIssue, StandardResult, StandardSchema } from "../standard-schema";
import { DATE_TIME_EXAMPLES, MAX_LINE, MAX_PROBLEMS, type Outcome, type Problem, received } from "./outcome";
import { keysOf, valueAt, withinUnion } from "./standard-issues";

export function parseStandard(schema: StandardSchema, args: unknown): Outcome | Promise<Outcome> {
  const validate = (value: unknown) => schema["~standard"].validate(value);
  return when(validate(args), (first) => {
    if (!first.issues) return { input: first.value };
    // A signature says `cursor?: string`, and not that its library tells `undefined` from left out.
    const defined = (
      require("./undefined-fields") as typeof import("./undefined-fields")
    ).withoutUndefinedFields(args);
    return when(defined === args ? first : validate(defined), (last) =>
      last.issues ? { problems: problemsOf(last.issues, defined) } : { input: last.value },
    );
  });
}

/** Async only if the schema is. */
function when(
  result: StandardResult | Promise<StandardResult>,
  next: (result: StandardResult) => Outcome | Promise<Outcome>,
): Outcome | Promise<Outcome> {
  return result instanceof Promise ? result.then(next) : next(result);
}

function problemsOf(issues: readonly StandardIssue[], args: unknown): Problem[] {
  return issues
    .slice(0, MAX_PROBLEMS + 1)
    .flatMap((issue) => withinUnion(issue, args))
    .map((issue) => {
      const path = keysOf(issue);
      return {
        path,
        message: `${clip(issue.message, MAX_LINE)}${adviceOn(issue)} (got ${received(valueAt(args, path))})`,
      };
    });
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
