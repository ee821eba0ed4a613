import { firstsThenRest } from "./groups";
import type { SearchRequest } from "./request";
import type { ToolIndex } from "./tool-index";

export const MAX_MATCHES = 8;

// Bounds on a note, whatever the model sent.
const MAX_QUOTED_NAMES = 40;
const MAX_QUOTED_LENGTH = 128;
const MAX_SUGGESTIONS = 3;

export interface Found {
  /** Positions in the index, best first, and at most MAX_MATCHES. */
  positions: number[];
  /** What the model should know, a sentence or two each. */
  notes: string[];
}

/** Answers a request. Tools that it names come first, then `ranked` or else the best keyword matches. */
export function findTools(
  index: ToolIndex,
  { query, names }: SearchRequest,
  ranked?: readonly number[],
): Found {
  const groups = new Set<readonly number[]>();
  const unknown: string[] = [];
  for (const name of new Set(names)) {
    const named = index.named(name);
    const group = named.length > 0 ? named : index.inNamespace(name);
    if (group.length > 0) groups.add(group);
    else unknown.push(name);
  }
  const { named, matching, best } = index.search(query, MAX_MATCHES);
  const asked = distinct(firstsThenRest([...groups].map((group) => best(group).concat(group))).concat(named));
  const positions = distinct(asked.slice(0, MAX_MATCHES).concat(ranked ?? matching)).slice(0, MAX_MATCHES);

  const notes: string[] = [];
  if (unknown.length > 0) {
    const fault = groups.size > 0 ? `No tool is named ${listOf(unknown)}.` : "No tool has such a name.";
    notes.push(`${fault} ${suggestions(index, unknown)}`);
  }
  if (asked.length > MAX_MATCHES) {
    const left = listOf(index.namesAt(asked.slice(MAX_MATCHES)));
    notes.push(`A search returns at most ${MAX_MATCHES} tools. Ask by "names" for any of: ${left}.`);
  }
  if (query && positions.length === 0) {
    notes.push("No tool matched. Try other keywords for the action and its object, or a tool's name.");
  }
  return { positions, notes };
}

export function listOf(names: readonly string[]): string {
  const quoted = names
    .slice(0, MAX_QUOTED_NAMES)
    .map((name) => name.slice(0, MAX_QUOTED_LENGTH).toWellFormed());
  const rest = names.length - quoted.length;
  return quoted.join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

function distinct(positions: number[]): number[] {
  return positions.length < 2 ? positions : [...new Set(positions)];
}

function suggestions(index: ToolIndex, unknown: string[]): string {
  const close = new Set(unknown.slice(0, MAX_SUGGESTIONS).flatMap((name) => index.search(name, 1).matching));
  return close.size > 0 ? `Did you mean ${listOf(index.namesAt([...close]))}?` : 'Try a "query" of keywords.';
}
