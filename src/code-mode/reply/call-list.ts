import { clip, more } from "../../display/clip";
import { UNKNOWN_OUTCOME } from "../../run/run-error";
import type { ToolCall } from "../types";

const MAX_ENTRIES = 20;
/** How many different shapes or errors one entry shows. */
const MAX_VARIANTS = 3;
const MAX_ERROR = 200;

/** In the order in which they deserve room. */
const OUTCOMES = ["unknown outcome", "failed", "ok"] as const;
type Outcome = (typeof OUTCOMES)[number];

interface Group {
  readonly name: string;
  readonly outcome: Outcome;
  readonly variants: Set<string>;
  count: number;
}

/** A run's calls, one entry for each tool and outcome, in about `room` characters. */
export function listCalls(
  calls: readonly ToolCall[],
  returned: (call: ToolCall) => string | undefined,
  room: number,
): unknown[] {
  const groups = groupCalls(calls, returned);
  // A tool that was called once is likelier to be the write than one that was called 200 times.
  const ranked = groups.toSorted(
    (a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || a.count - b.count,
  );
  // Every name is paid for first: details give way before any tool goes unmentioned.
  let left = ranked.reduce((rest, group) => rest - mentionOf(group).length - 2, room);
  const detailed = new Set<Group>();
  for (const group of ranked.slice(0, MAX_ENTRIES)) {
    const extra = JSON.stringify(entryOf(group)).length - mentionOf(group).length;
    if (extra > left && detailed.size > 0) continue;
    left -= extra;
    detailed.add(group);
  }

  const entries = groups.filter((group) => detailed.has(group)).map(entryOf);
  const rest = ranked.filter((group) => !detailed.has(group));
  if (rest.length === 0) return entries;
  const count = rest.reduce((sum, group) => sum + group.count, 0);
  return [...entries, `${more(count, "call")}: ${rest.map(mentionOf).join(", ")}`];
}

function groupCalls(calls: readonly ToolCall[], returned: (call: ToolCall) => string | undefined): Group[] {
  const groups = new Map<string, Group>();
  for (const call of calls) {
    const outcome = outcomeOf(call);
    const key = `${outcome}:${call.name}`;
    const group = groups.get(key) ?? { name: call.name, outcome, variants: new Set(), count: 0 };
    groups.set(key, group);
    group.count++;
    if (group.variants.size === MAX_VARIANTS) continue;
    const variant = call.ok ? returned(call) : clip(call.error ?? "", MAX_ERROR);
    if (variant) group.variants.add(variant);
  }
  return [...groups.values()];
}

function outcomeOf({ ok, error }: ToolCall): Outcome {
  if (ok) return "ok";
  return error === UNKNOWN_OUTCOME ? "unknown outcome" : "failed";
}

function entryOf({ name, outcome, variants, count }: Group): Record<string, unknown> {
  const ok = outcome === "ok";
  return {
    name,
    ok,
    ...(count > 1 && { times: count }),
    ...(variants.size > 0 && { [ok ? "returned" : "error"]: [...variants].join(" | ") }),
  };
}

function mentionOf({ name, outcome, count }: Group): string {
  return `${name}${count > 1 ? ` ×${count}` : ""}${outcome === "ok" ? "" : ` (${outcome})`}`;
}
