import { checkNames, checkTools } from "./checks";
import { resultOf } from "./document";
import type { DeferredToolSearchResult, SearchableTool } from "./types";

export interface SearchDeferredToolsInput<T extends SearchableTool = SearchableTool> {
  tools: readonly T[];
  names?: readonly string[] | undefined;
  query?: string | undefined;
}

/** The tools that `names` lists or whose name or description contains `query`, unranked. */
export function searchDeferredTools<T extends SearchableTool>({
  tools,
  names,
  query,
}: SearchDeferredToolsInput<T>): DeferredToolSearchResult<T["parameters"]>[] {
  checkTools(tools, "tools");
  checkNames(names, "names");
  if (query !== undefined && typeof query !== "string") throw new TypeError("query must be a string.");

  const wanted = new Set(names);
  const needle = query?.toLowerCase();
  const contains = (text: string): boolean => !!needle && text.toLowerCase().includes(needle);
  const found = new Map<string, DeferredToolSearchResult<T["parameters"]>>();
  for (const tool of tools) {
    const result = resultOf(tool);
    const { name, description } = result;
    if (!found.has(name) && (wanted.has(name) || contains(name) || contains(description)))
      found.set(name, result);
  }
  return [...found.values()];
}
