import { TOOL_SEARCH_NAME } from "../search/deferral";
import { findTools, listOf } from "../search/find";
import { readRequest } from "../search/request";
import { sharedIndex } from "../search/shared-index";
import type { ToolIndex } from "../search/tool-index";
import type { SearchDocument } from "../search/types";
import { declareTools } from "../tools/declarations";
import { type CatalogEntry, type CodeModeHostTool, isSchemaTool } from "../tools/types";

/** In characters. More would be cut short on its way to the model, in the middle of a declaration. */
const DECLARATIONS_BUDGET = 16_000;

interface GuestSearchResult {
  matched: number;
  tools: { name: string; declaration: string }[];
  note?: string;
}

/** The program's `tool_search`, over `entries`. It only reads: every tool is callable without it. */
export function guestSearchEntry(entries: CatalogEntry[], types: string | undefined): CatalogEntry {
  let index: ToolIndex | undefined;
  const tool: CodeModeHostTool = {
    description: "Finds tools by keywords, name or namespace, best first.",
    tsSignature:
      "(query: string | { query?: string; names?: string[] }) => " +
      "Promise<{ matched: number; tools: { name: string; declaration: string }[]; note?: string }>",
    handler(input) {
      const request = readRequest(Array.isArray(input) ? { names: input } : input);
      if ("note" in request) return resultOf([], [request.note]);
      index ??= sharedIndex(entries.map(documentOf), entries[0]?.tool);
      const { positions, notes } = findTools(index, request);
      return resultOf(
        positions.map((position) => entries[position] as CatalogEntry),
        notes,
        types,
      );
    },
  };

  // A namespace, or a tool such as `tool-search`, may have taken the global.
  const globals = new Set(entries.map((entry) => entry.namespace ?? entry.identifier));
  let name = TOOL_SEARCH_NAME;
  while (globals.has(name)) name += "_";
  return { name, callee: name, namespace: undefined, identifier: name, key: name, tool };
}

function documentOf({ callee, name, tool }: CatalogEntry): SearchDocument {
  const parameters = isSchemaTool(tool) ? tool.parameters : tool.tsSignature;
  return { name: callee, alias: name, description: tool.description, parameters };
}

/** Each declaration stands alone, so a program may pass on any few of them. */
function resultOf(found: CatalogEntry[], notes: string[], types?: string): GuestSearchResult {
  const tools: GuestSearchResult["tools"] = [];
  let size = 0;
  for (const entry of found) {
    const declaration = declareTools([entry], { types });
    size += declaration.length;
    if (size > DECLARATIONS_BUDGET && tools.length > 0) break;
    tools.push({ name: entry.callee, declaration });
  }
  const left = found.slice(tools.length).map((entry) => entry.callee);
  if (left.length > 0)
    notes.unshift(`These match too, but did not fit. Ask by "names" for any of: ${listOf(left)}.`);
  return { matched: tools.length, tools, ...(notes.length > 0 && { note: notes.join(" ") }) };
}
