import type { ToolIndex } from "./tool-index";
import type { SearchDocument } from "./types";

/** How many different lists that begin with the same tool keep their index. */
const LISTS_PER_ANCHOR = 8;

interface Shared {
  /** What was indexed: each tool's name, description and schema number. */
  contents: unknown[];
  index: ToolIndex;
}

/** Keyed weakly by the first tool's schema, which outlives copies of the array and of the tools. */
const sharedByAnchor = new WeakMap<object, Shared[]>();
/** Numbers stand in for schemas, so that remembering a list keeps nothing of it alive. */
const schemaNumbers = new WeakMap<object, number>();
let schemaCount = 0;

/** Loads the stemmer and the ranking code, which a program that never searches does without. */
export function buildIndex(documents: readonly SearchDocument[]): ToolIndex {
  const module: typeof import("./tool-index") = require("./tool-index");
  return new module.ToolIndex(documents);
}

/** The index of these tools, built only if no recent list had the same contents. */
export function sharedIndex(tools: readonly SearchDocument[]): ToolIndex {
  const anchor = tools[0] && (schemaOf(tools[0]) ?? tools[0]);
  if (!anchor) return buildIndex(tools);

  const contents: unknown[] = [];
  for (const tool of tools) contents.push(tool.name, tool.description, numberOf(schemaOf(tool)));
  const recent = sharedByAnchor.get(anchor) ?? [];
  const shared = recent.find((other) => isSame(other.contents, contents)) ?? {
    contents,
    index: buildIndex(tools),
  };
  sharedByAnchor.set(
    anchor,
    [shared, ...recent.filter((other) => other !== shared)].slice(0, LISTS_PER_ANCHOR),
  );
  return shared.index;
}

function schemaOf({ parameters }: SearchDocument): object | undefined {
  return typeof parameters === "object" && parameters !== null ? parameters : undefined;
}

function numberOf(schema: object | undefined): number | undefined {
  return schema && schemaNumbers.getOrInsertComputed(schema, nextNumber);
}

function nextNumber(): number {
  return schemaCount++;
}

function isSame(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((value, at) => value === b[at]);
}
