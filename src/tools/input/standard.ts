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
  const entered = branches
    .map((branch) => branch.flatMap(withinUnion))
    .filter((branch) => branch.some(({ path }) => path?.length))
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  const [closest] = entered;
  if (!closest) return [anyOf(issue, branches.flat())];
  return closest.slice(0, MAX_PROBLEMS + 1).map((inner) => {
    // A tag that no branch has is told of them all.
    const same = entered.map((branch) =>
      branch.find((other) => isWrongWord(other) && other.path?.[0] === inner.path?.[0]),
    );
    const told =
      isWrongWord(inner) && same.length > 1 && same.every((other) => other !== undefined)
        ? anyOf(inner, same)
        : inner;
    return { ...told, path: [...(issue.path ?? []), ...(inner.path ?? [])] };
  });
}

function isWrongWord({ values, path }: StandardIssue): boolean {
  return Array.isArray(values) && path?.length === 1;
}

function distanceOf(issues: readonly StandardIssue[]): number {
  return issues.reduce((sum, issue) => sum + weightOf(issue), 0);
}

/** Another branch's tag outweighs all other faults. A literal is more surely a tag than an enum is. */
function weightOf(issue: StandardIssue): number {
  if (isWrongWord(issue)) return (issue.values as unknown[]).length === 1 ? 1e12 : 1e9;
  return issue.message.endsWith("received undefined") ? 2 : 1;
}

function anyOf(issue: StandardIssue, reasons: readonly StandardIssue[]): StandardIssue {
  const texts = new Set(
    reasons.map(({ message }) => message.replace(/^Invalid (input|option): |, received .*/g, "")),
  );
  return { ...issue, message: [...texts].join(", or ") || issue.message };
}
