import type { SearchRequest } from "./request";
import type { ToolIndex } from "./tool-index";

export const MAX_MATCHES = 8;

/** A note repeats no more of what the model sent than this. */
const MAX_QUOTED_NAMES = 16;
const MAX_QUOTED_LENGTH = 100;
const MAX_SUGGESTIONS = 3;

export interface Found<T> {
  /** Best first, and at most MAX_MATCHES. */
  tools: T[];
  /** What the model should know, a sentence or two each. */
  notes: string[];
}

/** Answers a request from the index of `tools`. `ranked` takes the place of the keyword ranking. */
export function findTools<T extends { name: string }>(
  tools: readonly T[],
  index: ToolIndex,
  { query, names }: SearchRequest,
  ranked?: readonly number[],
): Found<T> {
  const nameAt = (position: number): string => (tools[position] as T).name;
  const groups = new Set<readonly number[]>();
  const unknown: string[] = [];
  for (const name of new Set(names)) {
    const named = index.named(name);
    const group = named.length > 0 ? named : index.inNamespace(name);
    if (group.length > 0) groups.add(group);
    else unknown.push(name);
  }
  // Each name gets one place before any gets a second.
  const asked = new Set([...[...groups].map((group) => group[0] as number), ...[...groups].flat()]);
  const { named = [], matching = [] } = query ? index.search(query, MAX_MATCHES) : {};
  const best = [...new Set([...asked, ...named, ...(ranked ?? matching)])].slice(0, MAX_MATCHES);

  const notes: string[] = [];
  if (unknown.length > 0) {
    const close = unknown.slice(0, MAX_SUGGESTIONS).flatMap((name) => index.search(name, 1).matching);
    const advice =
      close.length > 0 ? `Did you mean ${listOf([...new Set(close)].map(nameAt))}?` : 'Try a "query".';
    notes.push(`No tool is named ${listOf(unknown)}. ${advice}`);
  }
  const left = [...new Set([...asked, ...index.inNamespace(query)])].filter(
    (position) => !best.includes(position),
  );
  if (left.length > 0) {
    notes.push(
      `A search returns at most ${MAX_MATCHES} tools. Ask by "names" for ${listOf(left.map(nameAt))}.`,
    );
  }
  if (query && best.length === 0) {
    notes.push(
      "No tool matched. Try other or broader keywords for the action and its object, or a tool's name.",
    );
  }
  return { tools: best.map((position) => tools[position] as T), notes };
}

export function listOf(names: readonly string[]): string {
  const quoted = names
    .slice(0, MAX_QUOTED_NAMES)
    .map((name) => name.slice(0, MAX_QUOTED_LENGTH).toWellFormed());
  const rest = names.length - quoted.length;
  return quoted.join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
