import type { SessionSnapshot } from "../durable/format";
import type { Journal } from "../durable/journal";
import type { Sessions } from "../durable/sessions";
import { bundleOf } from "../pool/bundles";
import { sleep } from "../pool/timers";
import type { Reach, ReachFinder } from "../run/reach";
import type { Run } from "../run/run";
import { abortedError, runError } from "../run/run-error";
import type { Emit, Trace } from "../run/trace";
import { untilAborted } from "../run/until-aborted";
import { once } from "../tools/lazy";
import { prepare } from "../tools/tool";
import type { CatalogEntry } from "../tools/types";
import { RUNTIME_BUNDLE } from "../wire/messages";
import { Ancestor, runningAncestors } from "./ancestry";
import { Pools } from "./pools";
import type { Settings } from "./settings";
import type { ToolListing } from "./tool-listing";
import type { RunError, RunOptions, RunResult } from "./types";

/** A result before it is stamped, and what only the model's text needs. */
export interface Report extends Partial<Omit<RunResult, "ok" | "error" | "durationMs" | "backend">> {
  error?: RunError | undefined;
  trace?: Trace;
  notes?: string[];
  mayBeRetried?: boolean;
  /** The program succeeded, but another process had changed the same part of `state`. */
  conflicted?: boolean;
}

/** Puts a note before those that the report has. */
export function addNote(report: Report, note: string): void {
  report.notes = [note, ...(report.notes ?? [])];
}

export interface Job {
  code: string;
  options: RunOptions;
  emit: Emit | undefined;
  /** Set for a run that is being resumed. */
  stored?: { journal: Journal; session: SessionSnapshot | undefined };
}

/** Loaded while the first isolate starts. */
const lazily = {
  reach: once(() => require("../run/reach") as typeof import("../run/reach")),
  run: once(() => {
    (require("../run/compiler-hint") as typeof import("../run/compiler-hint")).spareTopTier();
    return require("../run/run") as typeof import("../run/run");
  }),
};

const MAX_NESTING = 4;
const MAX_RERUN_DELAY_MS = 20;
const EXPIRED_NOTE =
  "This session's earlier `state` had expired, so it started empty. Fetch what you need again.";
const RESTORED_NOTE =
  "This session's `state` expired while the run waited, and has come back as the run knew it. Later changes may be missing.";
const UNAWAITED_NOTE =
  "The call that failed, or the async function round it, was never awaited, so no `catch` saw it. Await them together, with Promise.all or Promise.allSettled.";
const TIMERS_NOTE =
  "A timer was dropped at the end. That is fine for a timeout in Promise.race, but any work behind it was not done.";
const DISPOSED = "The run was aborted: this run_code tool has been disposed.";
/** A tool that was dropped without `dispose` would keep its last isolate until that has been idle for long. */
const dropped = new FinalizationRegistry((pools: Pools) => void pools.dispose());

/** Carries out runs: gives each its session, journal and pool, and stores what it leaves. */
export class Runner {
  readonly pools: Pools;
  readonly #settings: Settings;
  readonly #entries: readonly CatalogEntry[];
  readonly #search: CatalogEntry | undefined;
  readonly #active = new Set<Run>();
  /** Runs that may still have to do with the store. */
  readonly #storing = new Set<Promise<Report>>();
  readonly #disposal = new AbortController();
  #finder: ReachFinder | undefined;
  #sessions: Sessions | undefined;
  #hasValidator = false;

  constructor(settings: Settings, { callable, search }: ToolListing) {
    this.#settings = settings;
    this.#entries = callable;
    this.#search = search;
    this.pools = new Pools(settings);
    dropped.register(this, this.pools);
  }

  get sessions(): Sessions {
    const { store, limits } = this.#settings;
    this.#sessions ??= new (require("../durable/sessions") as typeof import("../durable/sessions")).Sessions(
      store,
      limits,
    );
    return this.#sessions;
  }

  get #disposed(): boolean {
    return this.#disposal.signal.aborted;
  }

  /** Gives up a read of the store once its run is aborted. A write is always seen through. */
  async read<Value>(
    read: () => Promise<Value>,
    signal: AbortSignal | undefined,
  ): Promise<Value | { error: RunError }> {
    try {
      return await untilAborted(() => untilAborted(read, signal), this.#disposal.signal);
    } catch (error) {
      if (this.#disposed) return { error: runError("aborted", DISPOSED) };
      if (signal?.aborted) return { error: abortedError() };
      throw error;
    }
  }

  /** Rejects only if the store does. */
  carryOut(job: Job): Promise<Report> {
    if (!this.#finder && !this.#disposed && !job.options.signal?.aborted) this.pools.at(0).startEarly();
    this.#finder ??= new (lazily.reach().ReachFinder)(this.#entries);
    const reach = this.#finder.reachOf(job.code);
    const session = job.stored ? job.stored.session?.id : job.options.session;
    if (session !== undefined && session !== (job.options.session ?? session))
      return Promise.resolve({ error: runError("input", "This run was paused in another session.") });
    const depth = (runningAncestors(this)[0]?.depth ?? -1) + 1;
    const report =
      session !== undefined && reach.usesState
        ? this.#inSession(session, job, reach, depth)
        : this.#execute(job, reach, undefined, depth);
    if (!this.#settings.store) return report;
    this.#storing.add(report);
    return report.finally(() => this.#storing.delete(report));
  }

  async dispose(): Promise<void> {
    this.#disposal.abort();
    // Last first, so that no queued run is handed an isolate on the way.
    for (const run of [...this.#active].reverse()) run.stop(runError("aborted", DISPOSED));
    // The caller may close the store next, or exit.
    await Promise.all([this.pools.dispose(), Promise.allSettled(this.#storing)]);
  }

  async #inSession(id: string, job: Job, reach: Reach, depth: number): Promise<Report> {
    const { sessions } = this;
    const { signal } = job.options;
    // Each depth has its own line, or an inner run would wait for its outer one. Between lines, changes are merged.
    const line = `${depth} ${id}`;
    const error = await sessions.takeTurn(line, signal);
    if (error) return { error };
    try {
      if (job.stored) return await this.#execute(job, reach, job.stored.session, depth);
      const giveUpAt = performance.now() + this.#settings.limits.maxQueueWaitMs;
      for (;;) {
        const session = await this.read(() => sessions.open(id), signal);
        if ("error" in session) return session;
        const report = await this.#execute(job, reach, session, depth);
        if (session.expired) addNote(report, EXPIRED_NOTE);
        // Only a program that called no tool can safely run again, on the newer state.
        if (!report.conflicted || report.toolCalls?.length || performance.now() > giveUpAt) return report;
        await sleep(Math.random() * MAX_RERUN_DELAY_MS);
      }
    } finally {
      sessions.leave(line);
    }
  }

  async #execute(
    job: Job,
    reach: Reach,
    session: SessionSnapshot | undefined,
    depth: number,
  ): Promise<Report> {
    const { code, options, emit } = job;
    if (this.#disposed) return { error: runError("aborted", DISPOSED) };
    const level = runningAncestors(this).length;
    if (level >= MAX_NESTING)
      return { error: runError("limit", `Runs are nested more than ${MAX_NESTING} deep.`) };
    const journal = job.stored?.journal ?? this.#journalFor(job, reach, session);
    const self = new Ancestor(this, depth);
    const run = new (lazily.run().Run)({
      settings: this.#settings,
      entries: this.#entries,
      pool: this.pools.at(level),
      program: { code, reach, state: session?.state },
      options,
      journal,
      emit,
      // One poller serves every run, so without this a handler would see another caller's context.
      scope: self.scope(),
    });
    this.#active.add(run);
    run.start();
    if (!this.#hasValidator) this.#loadValidator(reach);
    await run.done;
    this.#active.delete(run);
    self.end();

    const { trace } = run;
    const report: Report = { error: run.error, log: run.log.lines, attachments: trace.attachments, trace };
    if (run.wasUnawaited) report.notes = [UNAWAITED_NOTE];
    else if (run.droppedTimers > 0 && !run.error && reach.bindings.length > 0) report.notes = [TIMERS_NOTE];
    if (run.returned) report.result = run.returned.value;
    if (journal && run.paused) await this.#pause(run, journal, code, reach, report);
    else if (journal || session) await this.#conclude(run, journal, session, report);
    report.toolCalls = trace.records();
    return report;
  }

  /** While the first isolate starts, the host has time for this. But the isolate must get its runtime first. */
  #loadValidator({ bindings }: Reach): void {
    const load = (): void => {
      this.#hasValidator ||= bindings.some(([, index]) => prepare(this.#entries[index]?.tool));
    };
    const building = bundleOf(RUNTIME_BUNDLE);
    // A failure shows where the runtime or the validator is used.
    if (typeof building === "string") load();
    else building.then(load).catch(() => {});
  }

  /** Only a run that can pause keeps a journal. */
  #journalFor(
    { code, options }: Job,
    reach: Reach,
    session: SessionSnapshot | undefined,
  ): Journal | undefined {
    const { store, approve, limits } = this.#settings;
    if (!store || approve || options.approve || !reach.mayNeedApproval) return undefined;
    const { Journal } = require("../durable/journal") as typeof import("../durable/journal");
    return Journal.forNewRun(
      store,
      limits.maxPausedMs,
      code,
      session && { id: session.id, state: session.state, epoch: session.epoch },
    );
  }

  /** The state is saved first, so that a host which dies in between leaves a run that can be resumed. */
  async #conclude(
    { state }: Run,
    journal: Journal | undefined,
    session: SessionSnapshot | undefined,
    report: Report,
  ): Promise<void> {
    if (session && state !== undefined && !report.error && !(await journal?.noteSave())) {
      report.error = await this.#save(session, state, journal?.runId, report);
      report.conflicted = report.error?.kind === "busy";
      if (report.error?.kind === "crash") return;
    }
    // A host that shuts down must lose no more than one that is killed.
    const isInterrupted =
      report.error?.kind === "crash" || (report.error?.kind === "aborted" && this.#disposed);
    const error = await (isInterrupted ? journal?.leave() : journal?.close());
    // What a resume that lost the race computed is not the run's outcome.
    if (error?.kind === "busy") Object.assign(report, { error, result: undefined });
    else report.error ??= error;
  }

  async #pause(run: Run, journal: Journal, code: string, reach: Reach, report: Report): Promise<void> {
    const { calls } = run.trace;
    const reachable = reach.bindings.flatMap(([, index]) => this.#entries[index] ?? []);
    const named = reachable.filter(({ identifier, key }) => code.includes(identifier) || code.includes(key));
    // Our own search is left out: a release may reword its signature.
    const tools = [...named, ...calls.map(({ entry }) => entry)].filter((entry) => entry !== this.#search);
    const outcome = await journal.pause(calls, tools);
    if ("runId" in outcome) report.paused = outcome;
    else report.error = outcome;
  }

  #save(
    session: SessionSnapshot,
    state: string,
    runId: string | undefined,
    report: Report,
  ): Promise<RunError | undefined> {
    return this.sessions
      .save(session, state, runId, () => addNote(report, RESTORED_NOTE))
      .catch((error: Error) =>
        runError("crash", `The program ran, but the store failed to save \`state\`: ${error.message}`),
      );
  }
}
