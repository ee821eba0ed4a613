import { resultOf } from "./substring-search";
import type { Named, SearchableTool } from "./types";

/** The JSON that the model reads after a search. */
export function replyOf(found: readonly Named<SearchableTool>[], notes: readonly string[]): string {
  const faults: string[] = [];
  const tools = found.map(resultOf).map((tool) => {
    if (isJson(tool.parameters)) return tool;
    faults.push(`The parameters of ${tool.name} cannot be shown, since its schema is not JSON.`);
    return { ...tool, parameters: { type: "object" } };
  });
  return JSON.stringify({ matched: tools.length, tools, note: [...notes, ...faults].join(" ") || undefined });
}

/** One schema with a cycle or a BigInt must not spoil every search that it turns up in. */
function isJson(value: unknown): boolean {
  try {
    JSON.stringify(value);
    return true;
  } catch {
    return false;
  }
}
