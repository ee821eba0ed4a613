import { TOOL_SEARCH_NAME } from "../search/deferral";
import { findTools, listOf } from "../search/find";
import { readRequest } from "../search/request";
import { sharedIndex } from "../search/shared-index";
import { inTimeSlice } from "../search/time-slices";
import type { ToolIndex } from "../search/tool-index";
import type { SearchDocument } from "../search/types";
import { isSchemaTool } from "../tools/tool";
import type { CatalogEntry, CodeModeHostTool } from "../tools/types";
import { declareWithin } from "./found-declarations";
import { DEFAULT_LIMITS } from "./limits";
import type { CodeModeOptions } from "./types";

type SearchOptions = Pick<CodeModeOptions, "types" | "limits">;

interface GuestSearchResult {
  matched: number;
  tools: { name: string; declaration: string }[];
  note?: string;
}

/** The program's `tool_search`, over `entries`. It only reads: every tool is callable without it. */
export function guestSearchEntry(
  entries: CatalogEntry[],
  options: SearchOptions,
  beforeSearch: () => void,
): CatalogEntry {
  let index: ToolIndex | undefined;
  function search(input: unknown): GuestSearchResult {
    const request = readRequest(Array.isArray(input) ? { names: input } : input);
    if ("note" in request) return resultOf([], [request.note], options);
    beforeSearch();
    index ??= sharedIndex(entries.map(documentOf), entries[0]?.tool);
    const { positions, notes } = findTools(index, request);
    const found = positions.map((position) => entries[position] as CatalogEntry);
    return resultOf(found, notes, options);
  }
  const tool: CodeModeHostTool = {
    description: "Finds tools by keywords, name or namespace, best first.",
    tsSignature:
      "(query: string | { query?: string; names?: string[] }) => " +
      "Promise<{ matched: number; tools: { name: string; declaration: string }[]; note?: string }>",
    handler: (input) => inTimeSlice(() => search(input)),
  };

  // A namespace, or a tool such as `tool-search`, may have taken the global.
  const globals = new Set(entries.map((entry) => entry.namespace ?? entry.identifier));
  let name = TOOL_SEARCH_NAME;
  while (globals.has(name)) name += "_";
  return { name, callee: name, namespace: undefined, identifier: name, key: name, tool };
}

function documentOf({ callee, name, tool }: CatalogEntry): SearchDocument {
  const parameters = isSchemaTool(tool) ? (tool.sharedParameters ?? tool.parameters) : tool.tsSignature;
  return { name: callee, alias: name, description: tool.description, parameters };
}

function resultOf(
  found: CatalogEntry[],
  notes: string[],
  { types, limits }: SearchOptions,
): GuestSearchResult {
  const maxChars = limits?.maxReplyChars ?? DEFAULT_LIMITS.maxReplyChars;
  const { tools, shortened, leftOut } = declareWithin(found, maxChars, types);
  if (leftOut.length > 0)
    notes.unshift(`These match too, but did not fit. Ask by "names" for any of: ${listOf(leftOut)}.`);
  if (shortened.length > 0 && found.length > 1)
    notes.unshift(`For more of its types, ask by "names" for just one of: ${listOf(shortened)}.`);
  else if (shortened.length > 0)
    notes.unshift(
      "Its types are too large to show whole: `object` stands for the deeper ones, and comments may be missing.",
    );
  return { matched: tools.length, tools, ...(notes.length > 0 && { note: notes.join(" ") }) };
}
