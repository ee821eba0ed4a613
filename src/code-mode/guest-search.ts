import { TOOL_SEARCH_NAME } from "../search/deferral";
import { findTools, listOf } from "../search/find";
import { readRequest } from "../search/request";
import { buildIndex } from "../search/shared-index";
import type { ToolIndex } from "../search/tool-index";
import type { SearchDocument } from "../search/types";
import { declareTools } from "../tools/declarations";
import { type CatalogEntry, type CodeModeHostTool, isSchemaTool } from "../tools/types";

/** In characters. More would be cut short on its way to the model, in the middle of a declaration. */
const DECLARATIONS_BUDGET = 12_000;

interface EntryDocument extends SearchDocument {
  readonly entry: CatalogEntry;
}

interface GuestSearchResult {
  matched: number;
  tools: { name: string; declaration: string }[];
  note?: string;
}

/** The program's `tool_search`, over `entries`. It only reads: every tool is callable without it. */
export function guestSearchEntry(entries: CatalogEntry[]): CatalogEntry {
  let documents: EntryDocument[] | undefined;
  let index: ToolIndex | undefined;
  const tool: CodeModeHostTool = {
    description: "Finds tools by keywords, name or namespace, best first.",
    tsSignature:
      "(query: string | { query?: string; names?: string[] }) => " +
      "Promise<{ matched: number; tools: { name: string; declaration: string }[]; note?: string }>",
    handler(input) {
      const request = readRequest(Array.isArray(input) ? { names: input } : input);
      if ("note" in request) return resultOf([], [request.note]);
      documents ??= entries.map(documentOf);
      index ??= buildIndex(documents);
      const { tools, notes } = findTools(documents, index, request);
      return resultOf(
        tools.map(({ entry }) => entry),
        notes,
      );
    },
  };

  // A namespace, or a tool such as `tool-search`, may have taken the global.
  const globals = new Set(entries.map((entry) => entry.namespace ?? entry.identifier));
  let name = TOOL_SEARCH_NAME;
  while (globals.has(name)) name += "_";
  return { name, callee: name, namespace: undefined, identifier: name, key: name, tool };
}

function documentOf(entry: CatalogEntry): EntryDocument {
  const { tool } = entry;
  // The words of a hand-written signature count as parameter text.
  const parameters = isSchemaTool(tool) ? tool.parameters : { description: tool.tsSignature };
  return { name: entry.callee, alias: entry.name, description: tool.description, parameters, entry };
}

/** Each declaration stands alone, so a program may pass on any few of them. */
function resultOf(found: CatalogEntry[], notes: string[]): GuestSearchResult {
  const tools: GuestSearchResult["tools"] = [];
  let size = 0;
  for (const entry of found) {
    const declaration = declareTools([entry]).trim();
    size += declaration.length;
    if (size > DECLARATIONS_BUDGET && tools.length > 0) break;
    tools.push({ name: entry.callee, declaration });
  }
  const left = found.slice(tools.length).map((entry) => entry.callee);
  const note = [
    ...(left.length > 0 ? [`Too long to show at once: ask by "names" for ${listOf(left)}.`] : []),
    ...notes,
  ].join(" ");
  return { matched: tools.length, tools, ...(note && { note }) };
}
