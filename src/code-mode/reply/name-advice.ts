import { TOOL_SEARCH_NAME } from "../../search/deferral";
import { NO_MODULES } from "../../wire/no-modules";
import { more } from "./clip";
import { nearestCallees } from "./nearest";

const MAX_LISTED = 12;
const NO_NETWORK = "There is no network here; use the tools.";
const NO_RUNTIME = "There is no network and there are no modules, files or environment here; use the tools.";

const ABSENT_GLOBALS = new Map([
  ...["fetch", "WebSocket", "XMLHttpRequest", "EventSource", "axios"].map(
    (name) => [name, NO_NETWORK] as const,
  ),
  ...["require", "module", "exports", "fs"].map((name) => [name, NO_MODULES] as const),
  ...["process", "Bun", "Deno"].map((name) => [name, NO_RUNTIME] as const),
  ["Buffer", "Use Uint8Array, TextEncoder, TextDecoder, atob and btoa."],
]);

/** What other libraries call the object that holds the tools. */
const HOLDERS = new Set(["tools", "codemode", "functions", "api", "mcp", "globalThis"]);

/** What to write instead of `path`, a dotted name that turned out not to exist. */
export function adviseOnName(path: string, called: boolean, callees: readonly string[]): string | undefined {
  const [root = "", ...members] = path.split(".");
  const siblings = callees.filter((callee) => callee.startsWith(`${root}.`));
  if (siblings.length > 0) {
    const nearest = members.length > 0 ? nearestCallees(path, callees) : [];
    return didYouMean(nearest) ?? `${root} holds these tools: ${listOf(siblings)}.`;
  }
  if (HOLDERS.has(root) && members.length > 0) return adviseOnHeld(root, members.join("."), callees);

  const absent = ABSENT_GLOBALS.get(root);
  if (absent) {
    const namesakes = callees.filter((callee) => callee.endsWith(`.${root}`));
    return [absent, didYouMean(namesakes.slice(0, MAX_LISTED))].join(" ").trim();
  }
  // A name that is not called is more likely a slip in one of the program's own variables.
  return called ? (didYouMean(nearestCallees(path, callees)) ?? whereToLook(callees)) : undefined;
}

/** Whether a failed member access on `root` can be about tools, and not about the program's own data. */
export function holdsTools(root: string, callees: readonly string[]): boolean {
  return root === "globalThis" || callees.some((callee) => callee.startsWith(`${root}.`));
}

function adviseOnHeld(holder: string, path: string, callees: readonly string[]): string | undefined {
  if (holder === "globalThis") return adviseOnName(path, true, callees);
  const searches = /^(search|describe|list)(_?tools?)?$/i.test(path) && !callees.includes(path);
  const nearest =
    searches && callees.includes(TOOL_SEARCH_NAME) ? [TOOL_SEARCH_NAME] : nearestCallees(path, callees);
  return `Tools are globals: call them without "${holder}.". ${didYouMean(nearest) ?? whereToLook(callees) ?? ""}`.trim();
}

function didYouMean(callees: readonly string[]): string | undefined {
  return callees.length === 0 ? undefined : `Did you mean ${callees.join(" or ")}?`;
}

function whereToLook(callees: readonly string[]): string | undefined {
  if (callees.length > MAX_LISTED && callees.includes(TOOL_SEARCH_NAME)) {
    return `To find a tool, run: return await ${TOOL_SEARCH_NAME}("keywords").`;
  }
  return callees.length === 0 ? undefined : `The tools are: ${listOf(callees)}.`;
}

function listOf(callees: readonly string[]): string {
  const listed = callees.slice(0, MAX_LISTED).join(", ");
  return callees.length > MAX_LISTED ? `${listed} and ${more(callees.length - MAX_LISTED, "tool")}` : listed;
}
