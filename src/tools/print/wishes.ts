import { INDEX_LABEL, type Shape, type Slot } from "./shape";

const ROLES = new Set(["input", "output", "item", "case"]);
const PLAIN_NAMES: Partial<Record<Shape["form"], string>> = {
  array: "list",
  tuple: "tuple",
  record: "dictionary",
  generic: "collection",
};

/** What to call a part of a type, going by where it stands. */
export function hintInside(shape: Shape, { label }: Slot, outerHint: string): string {
  if (shape.form === "object" && label !== INDEX_LABEL) return label;
  const hint = shape.definition?.name ?? outerHint;
  const isNullable = shape.slots.length === 2 && shape.slots[1]?.use().shape.text === "null";
  if (isNullable || / (item|case)$/.test(hint)) return hint;
  return `${hint} ${shape.form === "union" ? "case" : "item"}`;
}

/**
 * A name that is true wherever the type is used: its own, the words that its places share
 * (`billing_address` and `shipping_address`), or else what it holds.
 */
export function wishFor(shape: Shape, hints: readonly string[]): string {
  const own = shape.definition?.name ?? shape.title;
  if (own) return own;
  const [first = [], ...others] = [...new Set(hints)].map(wordsOf);
  const common = first.filter((word) => others.every((words) => words.includes(word)));
  const isWhole = common.length === first.length;
  // Part of a tool's name is seldom true of the other tools.
  const isOfTool = first.includes("input") || first.includes("output");
  if (isWhole || (!isOfTool && common.some((word) => !ROLES.has(word)))) return common.join(" ");
  if (shape.form !== "object") return PLAIN_NAMES[shape.form] ?? "choice";
  const keys = shape.slots.filter(({ label }) => label !== INDEX_LABEL).slice(0, 3);
  return `${keys.map(({ label }) => label).join(" ")} fields`;
}

function wordsOf(hint: string): string[] {
  return hint
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}
