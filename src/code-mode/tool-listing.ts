import { checkNames } from "../search/checks";
import { decideDeferredTools, TOOL_SEARCH_NAME } from "../search/deferral";
import { once } from "../tools/lazy";
import type { CatalogEntry } from "../tools/types";
import type { CodeModeOptions } from "./types";

/** A first run needs neither of these, unless its tools are deferred. */
const lazily = {
  declarations: () => require("../tools/declarations") as typeof import("../tools/declarations"),
  search: () => require("./guest-search") as typeof import("./guest-search"),
};

export interface ToolListing {
  /** Every tool that a program may call. */
  readonly callable: CatalogEntry[];
  /** The TypeScript of the tools that the prompt declares. */
  readonly declarations: () => string;
  /** The tools that the prompt only outlines. */
  readonly deferred: CatalogEntry[];
  /** Our `tool_search`, if there is one. It is also callable and declared. */
  readonly search?: CatalogEntry;
}

/** Decides which tools exist for a program, and which of those the prompt declares. */
export function listTools(
  entries: CatalogEntry[],
  options: Pick<
    CodeModeOptions,
    "toolWhitelist" | "deferredThreshold" | "coreToolNames" | "types" | "limits"
  >,
): ToolListing {
  const { toolWhitelist, deferredThreshold, coreToolNames } = options;
  checkNames(toolWhitelist, "toolWhitelist");
  checkNames(coreToolNames, "coreToolNames");
  const { mode, coreTools, deferredTools } = decideDeferredTools({
    allTools: entries.map(({ name, tool }) => ({ name, deferred: tool.deferred })),
    toolWhitelist: toolWhitelist && toolNames(entries, toolWhitelist),
    coreToolNames: coreToolNames && toolNames(entries, coreToolNames),
    deferredThreshold,
  });

  const core = new Set(coreTools);
  const hidden = new Set(deferredTools);
  // A real `tool_search` stands in for ours, so it is declared: nothing else could reveal it.
  if (hidden.delete(TOOL_SEARCH_NAME)) core.add(TOOL_SEARCH_NAME);
  const declared = entries.filter(({ name }) => core.has(name));
  const deferred = entries.filter(({ name }) => hidden.has(name));
  const allowed = entries.filter(({ name }) => core.has(name) || hidden.has(name));
  const declarations = once(() => lazily.declarations().declareTools(declared, { types: options.types }));
  if (mode === "all" || declared.some(({ name }) => name === TOOL_SEARCH_NAME)) {
    return { callable: allowed, declarations, deferred };
  }
  // Types are named in the order of printing, so the prompt's come first, or a search could change it.
  const search = lazily.search().guestSearchEntry(allowed, options, declarations);
  declared.push(search);
  return { callable: [...allowed, search], declarations, deferred, search };
}

/** The key under which the user wrote the entry's namespace. */
function namespaceKeyOf({ name, key, namespace }: CatalogEntry): string | undefined {
  return (
    namespace &&
    name.slice(0, name.endsWith(`.${key}`) ? -key.length - 1 : name.lastIndexOf(`[${JSON.stringify(key)}]`))
  );
}

/**
 * Expands namespaces, and names as the prompt spells them, to tool names. What the user wrote comes
 * first, so that `get_user` never lets in `get-user` when both exist.
 */
function toolNames(entries: CatalogEntry[], wanted: readonly string[]): string[] {
  const written = Map.groupBy(entries, (entry) => entry.name);
  const inNamespace = Map.groupBy(entries, namespaceKeyOf);
  const called = Map.groupBy(entries, (entry) => entry.callee);
  const inGlobal = Map.groupBy(entries, (entry) => entry.namespace);
  return [...new Set(wanted)]
    .flatMap(
      (name) =>
        written.get(name) ?? inNamespace.get(name) ?? called.get(name) ?? inGlobal.get(name) ?? absent(name),
    )
    .map((entry) => entry.name);
}

/** A catalogue may lack a tool for now, but a pattern would never match. */
function absent(name: string): [] {
  if (!name.includes("*")) return [];
  throw new TypeError(
    `${JSON.stringify(name)} names no tool, and cannot be a pattern. Name each tool, or its namespace.`,
  );
}
