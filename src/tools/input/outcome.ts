import { clip } from "../../display/clip";
import { propertyKey } from "../print/text";
import { tagOf } from "../values";

export type Path = readonly PropertyKey[];

export interface Problem {
  readonly path: Path;
  /** What was expected, and what came. */
  readonly message: string;
}

export type Outcome = { input: unknown; problems?: undefined } | { problems: readonly Problem[] };

/** The usual one first, then those for a schema that fixes the precision. */
export const DATE_TIME_EXAMPLES = [":00", "", ":00.000", ":00.000000"].map(
  (seconds) => `2030-01-31T09:00${seconds}Z`,
);
export const MAX_PROBLEMS = 8;
const MAX_VALUE_TEXT = 80;
export const MAX_LINE = 600;
const MAX_SIGNATURE = 4000;

/** Says all that a model needs to mend a call in one try. */
export class ToolInputError extends TypeError {
  override name = "ToolInputError";

  constructor(tool: string | undefined, problems: readonly Problem[], signature: string) {
    const lines = problems
      .slice(0, MAX_PROBLEMS)
      .map(({ path, message }) => `- ${clip(pathText(path), MAX_LINE)}: ${message}`);
    if (problems.length > MAX_PROBLEMS) lines.push("- and more");
    const heading = `Invalid input${tool ? ` for ${tool}` : ""}:`;
    super([heading, ...lines, `Signature: ${clip(signature, MAX_SIGNATURE)}`].join("\n"));
  }
}

export function mismatch(path: Path, expected: string, value: unknown): Problem {
  return { path, message: `expected ${clip(expected, MAX_LINE)}, got ${received(value)}` };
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
  if (typeof value === "string") return `string ${JSON.stringify(clip(value, MAX_VALUE_TEXT))}`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value === null) return "null";
  if (typeof value !== "object") return `${typeof value} ${clip(String(value), MAX_VALUE_TEXT)}`;
  if (value instanceof Date) return `Date ${value.toJSON() ?? "(invalid)"}`;
  if (value instanceof Uint8Array) return `a Uint8Array of ${value.length}`;
  const tag = tagOf(value);
  if (tag !== "Object") return `a ${tag}`;
  const keys = Object.keys(value);
  return keys.length > 0 ? `an object with ${clip(keys.join(", "), MAX_VALUE_TEXT)}` : "an empty object";
}
