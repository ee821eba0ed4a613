import { checkNames, checkTools } from "./checks";
import type { Named, SearchableTool } from "./types";

export const TOOL_SEARCH_NAME = "tool_search";
export const DEFAULT_CORE_TOOL_NAMES: readonly string[] = Object.freeze([
  "read",
  "edit",
  "write",
  "bash",
  "grep",
  "glob",
  "task",
]);
export const DEFAULT_DEFERRED_THRESHOLD = 30;

export interface DecideDeferredToolsInput<T extends SearchableTool = SearchableTool> {
  allTools: readonly T[];
  /** Applied first: a tool outside it is in neither list. */
  toolWhitelist?: readonly string[] | undefined;
  /** Tools are deferred once there are this many. */
  deferredThreshold?: number | undefined;
  /** Tools that stay in the prompt, unless they say `deferred: true`. */
  coreToolNames?: readonly string[] | undefined;
}

export interface DeferredToolDecision {
  mode: "all" | "deferred";
  coreTools: string[];
  deferredTools: string[];
}

/** Splits tools into those that the model is shown and those that it has to search for. */
export function decideDeferredTools<T extends SearchableTool>({
  allTools,
  toolWhitelist,
  deferredThreshold = DEFAULT_DEFERRED_THRESHOLD,
  coreToolNames = DEFAULT_CORE_TOOL_NAMES,
}: DecideDeferredToolsInput<T>): DeferredToolDecision {
  checkTools(allTools, "allTools");
  checkNames(toolWhitelist, "toolWhitelist");
  checkNames(coreToolNames, "coreToolNames");
  if (typeof deferredThreshold !== "number" || !(deferredThreshold >= 0)) {
    throw new TypeError("deferredThreshold must be a number, 0 or more. Infinity turns deferral off.");
  }

  const allowed = toolWhitelist && new Set(toolWhitelist);
  // The first tool of a name decides for it, so that no name is listed twice.
  const tools = new Map<string, Named<T>>();
  for (const tool of allTools) {
    if ((!allowed || allowed.has(tool.name)) && !tools.has(tool.name)) tools.set(tool.name, tool);
  }
  if (tools.size < deferredThreshold) return { mode: "all", coreTools: [...tools.keys()], deferredTools: [] };

  const core = new Set(coreToolNames);
  const coreTools: string[] = [];
  const deferredTools: string[] = [];
  for (const { name, deferred } of tools.values()) {
    ((deferred ?? !core.has(name)) ? deferredTools : coreTools).push(name);
  }
  if (!tools.has(TOOL_SEARCH_NAME)) coreTools.push(TOOL_SEARCH_NAME);
  return { mode: "deferred", coreTools, deferredTools };
}
