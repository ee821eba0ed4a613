import type { RunError, ToolCall } from "../code-mode/types";
import { runError, UNKNOWN_OUTCOME } from "../run/run-error";
import type { CatalogEntry } from "../tools/types";
import { isRecord } from "../tools/values";
import { decode } from "../wire/codec";
import { fingerprintOf } from "./fingerprint";
import type { JournalEvent } from "./format";
import { Journal } from "./journal";
import { Replay } from "./replay";
import type { RunStore } from "./store";

export type StoredRunOpening =
  { journal: Journal; replay: Replay } | { error: RunError; toolCalls?: ToolCall[] };

const refuse = (message: string): StoredRunOpening => ({ error: runError("input", message) });

/** Loads a run and applies the decisions, or says why it cannot go on. Writes nothing. */
export async function openStoredRun(
  store: RunStore,
  lifetimeMs: number,
  runId: string,
  decisions: Record<string, boolean>,
  entryNamed: (name: string) => CatalogEntry | undefined,
): Promise<StoredRunOpening> {
  if (typeof runId !== "string" || !isRecord(decisions)) {
    return refuse("resume takes a run id, and a record of approval id to true or false.");
  }
  const entries = await store.readRun(runId);
  if (!entries)
    return refuse(
      "There is no paused run with this id: it has finished, was cancelled, has expired, or never existed.",
    );
  const replay = new Replay(entries.flatMap((entry) => JSON.parse(entry) as JournalEvent[]));
  const unknown = replay.calls.filter(({ started, result }) => started && !result);
  if (unknown.length > 0) {
    const names = [...new Set(unknown.map(({ tool }) => tool))].join(", ");
    const message = `Unknown outcome: an earlier resume started ${names} and has recorded no result. Either it is still at work, or its process died. The call is not retried.`;
    return { error: runError("crash", message), toolCalls: callsThatRan(replay) };
  }
  for (const [name, fingerprint] of replay.fingerprints) {
    const entry = entryNamed(name);
    if (entry && fingerprintOf(entry.tool) === fingerprint) continue;
    const change = entry ? `the schema of ${name} has changed` : `the tool ${name} is gone`;
    const message = `The run cannot be resumed: ${change} since it paused. No new call was made.`;
    return { error: runError("input", message), toolCalls: callsThatRan(replay) };
  }
  const approvals = new Map([...replay.approvals.values()].map((approval) => [approval.id, approval]));
  for (const [id, decision] of Object.entries(decisions)) {
    const approval = approvals.get(id);
    if (!approval) return refuse(`This run has no approval with the id ${JSON.stringify(id)}.`);
    if (typeof decision !== "boolean") return refuse(`The decision on ${id} must be true or false.`);
    approval.decision = decision;
  }
  return { journal: Journal.forStoredRun(store, lifetimeMs, runId, entries.length, replay), replay };
}

function callsThatRan({ calls }: Replay): ToolCall[] {
  return calls
    .filter(({ started, result }) => started || result)
    .map(({ tool, args, result: { durationMs, error } = { durationMs: 0, error: UNKNOWN_OUTCOME } }) => ({
      name: tool,
      args: decode(args) as unknown[],
      durationMs,
      ok: error === null,
      ...(error === null ? {} : { error }),
    }));
}
