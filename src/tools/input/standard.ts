import { clip } from "../../display/clip";
import type { StandardIssue, StandardResult, StandardSchema } from "../standard-schema";
import { DATE_TIME_EXAMPLE, MAX_LINE, MAX_PROBLEMS, type Outcome, received } from "./outcome";

export function parseStandard(schema: StandardSchema, args: unknown): Outcome | Promise<Outcome> {
  const outcomeOf = (result: StandardResult): Outcome => {
    if (!result.issues) return { input: result.value };
    const problems = result.issues
      .slice(0, MAX_PROBLEMS + 1)
      .flatMap(withinUnion)
      .map((issue) => {
        const path = Array.from(issue.path ?? [], (step) => (typeof step === "object" ? step.key : step));
        const value = path.reduce(
          (holder, key) => (holder instanceof Map ? holder.get(key) : Object(holder)[key]),
          args,
        );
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

/** Of a union, zod says only "Invalid input". The branch that got furthest has the fault that was meant. */
function withinUnion(issue: StandardIssue): StandardIssue[] {
  if (issue.message !== "Invalid input" || !Array.isArray(issue.errors) || !issue.errors.every(Array.isArray))
    return [issue];
  const branches: StandardIssue[][] = issue.errors;
  const [closest] = branches
    .filter((branch) => branch.some(({ path }) => path?.length))
    .sort((a, b) => a.length - b.length);
  if (closest) {
    return closest
      .slice(0, MAX_PROBLEMS + 1)
      .map((inner) => ({ ...inner, path: [...(issue.path ?? []), ...(inner.path ?? [])] }));
  }
  const reasons = new Set(
    branches.flat().map(({ message }) => message.replace(/^Invalid input: |, received .*/g, "")),
  );
  return [{ ...issue, message: [...reasons].join(", or ") || issue.message }];
}
