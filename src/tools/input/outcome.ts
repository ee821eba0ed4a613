import { propertyKey } from "../print/text";
import type { StandardIssue, StandardResult, StandardSchema } from "../standard-schema";

export type Path = readonly PropertyKey[];

export interface Problem {
  readonly path: Path;
  /** What was expected, and what came. */
  readonly message: string;
}

export type Outcome = { input: unknown; problems?: undefined } | { problems: readonly Problem[] };

export const MAX_PROBLEMS = 8;
const MAX_VALUE_TEXT = 80;
const MAX_LINE = 600;
const MAX_SIGNATURE = 4000;

/** Says all that a model needs to mend a call in one try. */
export class ToolInputError extends TypeError {
  override name = "ToolInputError";

  constructor(tool: string | undefined, problems: readonly Problem[], signature: string) {
    const lines = problems
      .slice(0, MAX_PROBLEMS)
      .map(({ path, message }) => `- ${cut(pathText(path), MAX_LINE)}: ${message}`);
    if (problems.length > MAX_PROBLEMS) lines.push("- and more");
    const heading = `Invalid input${tool ? ` for ${tool}` : ""}:`;
    super([heading, ...lines, `Signature: ${cut(signature, MAX_SIGNATURE)}`].join("\n"));
  }
}

export function mismatch(path: Path, expected: string, value: unknown): Problem {
  return { path, message: `expected ${cut(expected, MAX_LINE)}, got ${received(value)}` };
}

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
        return { path, message: `${cut(issue.message, MAX_LINE)} (got ${received(value)})` };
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

function pathText(path: Path): string {
  const steps = path.map((step) => {
    const key = typeof step === "string" ? propertyKey(step) : String(step);
    return key === step ? `.${key}` : `[${key}]`;
  });
  return `input${steps.join("")}`;
}

export function received(value: unknown): string {
  if (value === undefined) return "nothing";
  if (typeof value === "string") return `string ${JSON.stringify(cut(value, MAX_VALUE_TEXT))}`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value === null) return "null";
  if (typeof value !== "object") return `${typeof value} ${cut(String(value), MAX_VALUE_TEXT)}`;
  if (value instanceof Date) return `Date ${value.toJSON() ?? "(invalid)"}`;
  if (value instanceof Uint8Array) return `a Uint8Array of ${value.length}`;
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag !== "Object") return `a ${tag}`;
  const keys = Object.keys(value);
  return keys.length > 0 ? `an object with ${cut(keys.join(", "), MAX_VALUE_TEXT)}` : "an empty object";
}

function cut(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).toWellFormed()}…` : text;
}
