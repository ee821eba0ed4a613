import { more } from "../../display/clip";
import { TOOL_SEARCH_NAME } from "../../search/deferral";
import { NO_MODULES } from "../../wire/no-modules";
import { TOOL_HOLDERS } from "../../wire/tool-holders";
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
  ["Temporal", "Use Date and Intl."],
  ["Buffer", "Use Uint8Array, TextEncoder, TextDecoder, atob and btoa."],
]);

/** What to write for a helper that models take for granted. A tool with a name near it comes first. */
const SUBSTITUTES = new Map([
  ...["sleep", "delay", "wait", "setImmediate"].map(
    (name) => [name, "To wait, write: await new Promise((done) => setTimeout(done, ms))."] as const,
  ),
  ...["print", "alert"].map((name) => [name, "Use log(…), or return the value."] as const),
  ...["AbortController", "AbortSignal"].map(
    (name) => [name, "A call cannot be cancelled. To stop waiting, use Promise.race with a timer."] as const,
  ),
  ...["_", "lodash", "moment", "dayjs"].map(
    (name) => [name, "There are no libraries here; use plain JavaScript."] as const,
  ),
]);

const ALIAS = /\b(?:const|let|var)\b\s*([\w$]+|\{[^{}]*\})\s*=\s*([\w$]+)(?![\w$]|\s*[.?[(])/g;
const DECLARED = /(?<=\b(?:const|let|var|function|class)\b)[^=;(\n]+/g;

/** What to write instead of `path`, a dotted name that turned out not to exist. */
export function adviseOnName(path: string, called: boolean, callees: readonly string[]): string | undefined {
  const [root = "", ...members] = path.split(".");
  const siblings = callees.filter((callee) => callee.startsWith(`${root}.`));
  if (siblings.length > 0) {
    // A deeper path, such as `k8s.pods.list`, ends in a word that says nothing of another namespace.
    const nearest = members.length > 0 ? nearestCallees(path, members.length > 1 ? siblings : callees) : [];
    return didYouMean(nearest) ?? `${root} holds these tools: ${listOf(siblings)}.`;
  }
  if (TOOL_HOLDERS.has(root) && members.length > 0) return adviseOnHeld(root, members.join("."), callees);

  const absent = ABSENT_GLOBALS.get(root);
  if (absent) {
    const namesakes = callees.filter((callee) => callee.endsWith(`.${root}`));
    return [absent, didYouMean(namesakes.slice(0, MAX_LISTED))].join(" ").trim();
  }
  // A name that is not called is more likely a slip in one of the program's own variables.
  if (!called) return undefined;
  return (
    didYouMean(meantBy(path, callees, /^(?:search|describe|list|find)_?tools?$/i)) ??
    SUBSTITUTES.get(root) ??
    whereToLook(callees)
  );
}

/** For a `path` that starts at a variable which holds a namespace, or was destructured from one. */
export function adviseOnAlias(path: string, code: string, callees: readonly string[]): string | undefined {
  const [root = "", ...members] = path.split(".");
  for (const [, target = "", namespace = ""] of code.matchAll(ALIAS)) {
    const field = target.split(/[{,}]/).find((part) => part.split(":").at(-1)?.trim() === root);
    if (field === undefined || !holdsTools(namespace, callees)) continue;
    const keys = target === root ? members : [field.split(":")[0]?.trim(), ...members];
    const meant = [namespace, ...keys].join(".");
    // Another variable may have the same name, so only a near miss is worth a word.
    return callees.includes(meant) ? undefined : didYouMean(nearestCallees(meant, callees));
  }
  return undefined;
}

/** For a missing variable that is no tool. If the program has nothing like it, it may be an earlier run's. */
export function adviseOnVariable(name: string, code: string): string | undefined {
  if (TOOL_HOLDERS.has(name)) return "Tools are globals: call them by their own names.";
  const declared = new Set(
    code
      .match(DECLARED)
      ?.join(" ")
      .match(/[\p{ID_Continue}$]+/gu),
  );
  const isDeclared = nearestCallees(name, [...declared]).length > 0;
  if (isDeclared) return undefined;
  const cause = name === "state" ? "The host gave this run no session. " : "";
  return `${cause}Declare it in this program: variables do not last between runs.`;
}

/** Whether a failed member access on `root` can be about tools, and not about the program's own data. */
export function holdsTools(root: string, callees: readonly string[]): boolean {
  return root === "globalThis" || callees.some((callee) => callee.startsWith(`${root}.`));
}

function adviseOnHeld(holder: string, path: string, callees: readonly string[]): string | undefined {
  if (holder === "globalThis") return adviseOnName(path, true, callees);
  const nearest = meantBy(path, callees, /^(?:search|describe|list|find)(?:_?tools?)?$/i);
  return `Tools are globals: call them without "${holder}.". ${didYouMean(nearest) ?? whereToLook(callees) ?? ""}`.trim();
}

/** `searches` matches what other agents call their tool search. */
function meantBy(path: string, callees: readonly string[], searches: RegExp): string[] {
  const isSearch = searches.test(path) && callees.includes(TOOL_SEARCH_NAME) && !callees.includes(path);
  return isSearch ? [TOOL_SEARCH_NAME] : nearestCallees(path, callees);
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
