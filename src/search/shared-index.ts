import { isObject } from "../tools/values";
import type { ToolIndex } from "./tool-index";
import type { SearchDocument } from "./types";

/** How many different lists that begin with the same tool keep their index. */
const LISTS_PER_ANCHOR = 8;

interface Shared {
  /** The fields of every document, with a number for each schema. */
  contents: unknown[];
  index: ToolIndex;
}

const sharedByAnchor = new WeakMap<object, Shared[]>();
/** Numbers stand in for schemas, so that remembering a list keeps nothing of it alive. */
const schemaNumbers = new WeakMap<object, number>();
let schemaCount = 0;

/**
 * The index of these documents, built only if no recent list had the same contents. It lasts as long as
 * the first document's schema, which copies of an array and of its tools have in common, or else `firstTool`.
 */
export function sharedIndex(documents: readonly SearchDocument[], firstTool: object | undefined): ToolIndex {
  const contents: unknown[] = [];
  for (const { name, alias, description, parameters } of documents) {
    const schema = isObject(parameters)
      ? schemaNumbers.getOrInsertComputed(parameters, nextNumber)
      : parameters;
    contents.push(name, alias ?? name, description, schema);
  }
  const anchor = [documents[0]?.parameters, firstTool].find(isObject) ?? documents;
  const recent = sharedByAnchor.get(anchor) ?? [];
  const shared = recent.find((other) => isSame(other.contents, contents)) ?? {
    contents,
    index: build(documents),
  };
  const others = recent.filter((other) => other !== shared);
  sharedByAnchor.set(anchor, [shared, ...others].slice(0, LISTS_PER_ANCHOR));
  return shared.index;
}

/** Loads the stemmer and the ranking code, which a program that never searches does without. */
function build(documents: readonly SearchDocument[]): ToolIndex {
  const ranking: typeof import("./tool-index") = require("./tool-index");
  return new ranking.ToolIndex(documents);
}

function nextNumber(): number {
  return schemaCount++;
}

function isSame(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((value, at) => value === b[at]);
}
