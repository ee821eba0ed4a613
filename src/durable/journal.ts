import type { Attachment, PendingApproval, RunError, ToolCall } from "../code-mode/types";
import { clearTimeout, setTimeout } from "../pool/timers";
import { runError } from "../run/run-error";
import type { Call } from "../run/trace";
import type { CatalogEntry } from "../tools/types";
import { decode } from "../wire/codec";
import { fingerprintOf } from "./fingerprint";
import type { JournalEvent, SessionSnapshot } from "./format";
import type { Approval, Replay } from "./replay";
import type { RunStore } from "./store";

const TAKEN_OVER =
  "Another resume of this run went ahead, or the run was cancelled. This resume made no further call.";

/** A result waits this long for the next call or the run's end, so that one write serves both. */
const RESULT_WRITE_DELAY_MS = 1;

/** An approval as the store lists it: its id, the tool, and the encoded input. */
type Listed = [id: string, tool: string, input: string];

export function readApprovals(listed: string): PendingApproval[] {
  return (JSON.parse(listed) as Listed[]).map(([id, tool, input]) => ({ id, tool, input: decode(input) }));
}

/** Records a run that can pause. Nothing reaches the store until it does. */
export class Journal {
  /** Set while a stored run is catching up with its journal. */
  replay: Replay | undefined;
  readonly tape: string;
  readonly #store: RunStore;
  readonly #lifetimeMs: number;
  readonly #approvals: Map<number, Approval>;
  readonly #fingerprinted: Set<string>;
  /** The calls that the store is told will start, until they do. */
  readonly #announced = new Set<number>();
  #runId: string | undefined;
  #storedEntries = 0;
  #unwritten: JournalEvent[] = [];
  #writing: Promise<RunError | undefined> | undefined;
  /** A commit that waits its turn, and will take along whatever is noted until then. */
  #nextCommit: Promise<RunError | undefined> | undefined;
  #resultTimer: Timer | undefined;
  #writeStartedAt: number | undefined;
  #longestWriteMs = 0;

  private constructor(store: RunStore, lifetimeMs: number, replay?: Replay) {
    this.#store = store;
    this.#lifetimeMs = lifetimeMs;
    this.replay = replay;
    this.tape = replay?.tape.join(",") ?? "";
    this.#approvals = replay?.approvals ?? new Map();
    this.#fingerprinted = new Set(replay?.fingerprints.keys());
  }

  static forNewRun(
    store: RunStore,
    lifetimeMs: number,
    code: string,
    session: SessionSnapshot | undefined,
  ): Journal {
    const journal = new Journal(store, lifetimeMs);
    journal.#unwritten.push(["program", code, session ?? null]);
    return journal;
  }

  static forStoredRun(
    store: RunStore,
    lifetimeMs: number,
    runId: string,
    entries: number,
    replay: Replay,
  ): Journal {
    const journal = new Journal(store, lifetimeMs, replay);
    journal.#runId = runId;
    journal.#storedEntries = entries;
    return journal;
  }

  /** Undefined until the run is in the store. */
  get runId(): string | undefined {
    return this.#runId;
  }

  /** Gives an error if the call is not the one that the journal holds. */
  noteCall(call: Call, args: string): RunError | undefined {
    if (call.id >= (this.replay?.calls.length ?? 0)) this.#unwritten.push(["call", call.entry.name, args]);
    return this.replay?.match(call, args);
  }

  endReplay(callCount: number): RunError | undefined {
    const diverged = this.replay?.checkCallCount(callCount);
    if (!diverged) this.replay = undefined;
    return diverged;
  }

  approvalOf(call: number): Approval | undefined {
    return this.#approvals.get(call);
  }

  noteApprovalWanted(call: number, input: string): void {
    if (this.#approvals.has(call)) return;
    const id = crypto.randomUUID();
    this.#approvals.set(call, { id, input });
    this.#unwritten.push(["approval", call, id, input]);
  }

  /** True if the call must not start before a `commit`. */
  noteStart(call: number): boolean {
    if (this.#storedEntries === 0) return false;
    this.#unwritten.push(["start", call]);
    this.#announced.add(call);
    return true;
  }

  noteInvoked(call: number): void {
    this.#announced.delete(call);
  }

  /** An error that leaves the run in the store, if one write has taken most of a resume's time. */
  blameForTimeout(timeoutMs: number): RunError | undefined {
    const waitedMs = performance.now() - (this.#writeStartedAt ?? Infinity);
    if (Math.max(waitedMs, this.#longestWriteMs) < timeoutMs / 2) return undefined;
    return runError("crash", `The store failed: a write took most of the ${timeoutMs} ms that the run had.`);
  }

  /** If its write fails, the next `commit`, `pause` or `close` says so. */
  noteResult(call: number, value: string, { durationMs, error }: ToolCall): void {
    this.#unwritten.push(["result", call, value, Math.round(durationMs * 1000) / 1000, error ?? null]);
    if (this.#storedEntries > 0) this.#resultTimer ??= setTimeout(() => this.commit(), RESULT_WRITE_DELAY_MS);
  }

  noteImage(image: Attachment): void {
    this.#unwritten.push(["image", image]);
  }

  noteFire(timer: number): void {
    this.#unwritten.push(["fire", timer]);
  }

  noteTape(readings: string): void {
    this.#unwritten.push(["tape", readings]);
  }

  /** Settles once all that was noted is stored. Calls that come during a write share the next one. */
  commit(approvals?: string): Promise<RunError | undefined> {
    this.#clearResultTimer();
    if (this.#nextCommit && approvals === undefined) return this.#nextCommit;
    this.#nextCommit = this.#inTurn(async () => {
      this.#nextCommit = undefined;
      if (this.#unwritten.length === 0) return true;
      const entry = JSON.stringify(this.#unwritten.splice(0));
      this.#runId ??= crypto.randomUUID();
      const run = { runId: this.#runId, approvals, expiresAt: Date.now() + this.#lifetimeMs };
      return this.#store.appendToRun(run, this.#storedEntries++, entry);
    });
    return this.#nextCommit;
  }

  /** Stores the run with the calls that wait. `tools` are those whose schemas the rest of the run relies on. */
  async pause(
    calls: Call[],
    tools: CatalogEntry[],
  ): Promise<RunError | { runId: string; approvals: PendingApproval[] }> {
    // A write that is still to come would take the pause along, without its approvals.
    await this.#inTurn(async () => true);
    for (const { name, tool } of tools) {
      if (!this.#fingerprinted.has(name)) this.#unwritten.push(["tool", name, fingerprintOf(tool)]);
      this.#fingerprinted.add(name);
    }
    this.#unwritten.push(["pause"]);
    const waiting = calls.filter(({ stage }) => stage === "approval");
    const listed = JSON.stringify(
      waiting.map(({ id, entry }): Listed => {
        const approval = this.#approvals.get(id) as Approval;
        return [approval.id, entry.name, approval.input];
      }),
    );
    const isFirstPause = this.#storedEntries === 0;
    const error = await this.commit(listed);
    const runId = this.#runId as string;
    // The write may have gone through. The model will try again, and both runs could then be approved.
    if (error && isFirstPause) await this.#store.deleteRun(runId).catch(() => {});
    return error ?? { runId, approvals: readApprovals(listed) };
  }

  /** Comes before `state` is saved. It fails if the run was cancelled, or another resume went ahead. */
  noteSave(): Promise<RunError | undefined> | undefined {
    if (this.#storedEntries === 0) return undefined;
    this.#unwritten.push(["save"]);
    return this.commit();
  }

  /** The run is over. One that never got past its replay stays in the store, to be resumed again. */
  close(): Promise<RunError | undefined> | undefined {
    if (this.#storedEntries === 0 || this.replay) return undefined;
    return this.#inTurn(() => this.#store.deleteRun(this.#runId as string, this.#storedEntries));
  }

  /** The run is not over, and one that is in the store stays there, to be resumed again. */
  leave(): Promise<RunError | undefined> | undefined {
    if (this.#storedEntries === 0 || this.replay) return undefined;
    for (const call of this.#announced) this.#unwritten.push(["withdraw", call]);
    return this.commit();
  }

  #clearResultTimer(): void {
    clearTimeout(this.#resultTimer);
    this.#resultTimer = undefined;
  }

  /** After one write has failed, none follows. */
  #inTurn(write: () => Promise<boolean>): Promise<RunError | undefined> {
    this.#clearResultTimer();
    const attempt = async (): Promise<RunError | undefined> => {
      this.#writeStartedAt = performance.now();
      try {
        return (await write()) ? undefined : runError("busy", TAKEN_OVER);
      } catch (error) {
        return runError("crash", `The store failed: ${(error as Error).message}`);
      } finally {
        this.#longestWriteMs = Math.max(this.#longestWriteMs, performance.now() - this.#writeStartedAt);
        this.#writeStartedAt = undefined;
      }
    };
    this.#writing = Promise.resolve(this.#writing).then((failed) => failed ?? attempt());
    return this.#writing;
  }
}
