import type { Limits } from "../code-mode/limits";
import type { Settings } from "../code-mode/settings";
import type { Approver, RunError, RunOptions } from "../code-mode/types";
import type { Journal } from "../durable/journal";
import type { Isolate, Tenant } from "../pool/isolate";
import type { Applicant, Pool } from "../pool/pool";
import { setTimeout } from "../pool/timers";
import type { CatalogEntry, ToolCallContext } from "../tools/types";
import { decode } from "../wire/codec";
import {
  Failure,
  type Message,
  Op,
  PARSER_BUNDLE,
  ProtocolError,
  RunFlag,
  stateAllowance,
} from "../wire/messages";
import { CallContext } from "./call-context";
import { Calls, type CallsOwner } from "./calls";
import { Deadline } from "./deadline";
import { errorOfFailure, memoryError, timeoutError } from "./errors";
import { GuestTimers } from "./guest-timers";
import { launch, modulesOf, type Program, sendBundle, withBundles } from "./launch";
import { RunLog } from "./log";
import { abortedError, abortReasonOf, runError } from "./run-error";
import { type Emit, Trace } from "./trace";

export interface RunSetup {
  settings: Settings;
  entries: readonly CatalogEntry[];
  pool: Pool;
  program: Program;
  options: RunOptions;
  journal: Journal | undefined;
  emit: Emit | undefined;
  /** Runs a function in the async context of `run`'s caller. */
  scope: <Args extends unknown[]>(work: (...args: Args) => void, ...args: Args) => void;
}

/** How long a program that had returned has to give its value, once the time is up. */
const LAST_WORD_MS = 50;

/** One program, from the queue to its end. The public fields are final once `done` settles. */
export class Run implements Applicant, Tenant, CallsOwner {
  readonly done: Promise<void>;
  readonly log: RunLog;
  readonly trace: Trace;
  error: RunError | undefined;
  returned: { value: unknown } | undefined;
  /** The session's encoded state, as the program left it. */
  state: string | undefined;
  paused = false;
  ended = false;
  /** The error is that of a call which the program never awaited. */
  wasUnawaited = false;
  droppedTimers = 0;

  readonly limits: Limits;
  readonly approve: Approver | undefined;
  readonly journal: Journal | undefined;
  readonly callContext: ToolCallContext;
  readonly #setup: RunSetup;
  readonly #calls: Calls;
  readonly #deadline: Deadline;
  readonly #resolve: () => void;
  readonly #onAbort = (): void => this.stop(abortedError());
  readonly #handle = (message: Message): void => this.#onMessage(message);
  #isolate: Isolate | undefined;
  #timers: GuestTimers | undefined;
  #abort: AbortController | undefined;
  #keptChars = 0;
  #deliveries = 0;
  #idleAt = -1;
  /** A replay needs `Idle` messages from its start. Any other run asks for them once a call awaits approval. */
  #hearsIdle: boolean;
  #pausing = false;
  /** The program has returned, and the run waits for its calls. */
  #hasReturned = false;

  constructor(setup: RunSetup) {
    const { settings, options, journal } = setup;
    this.#setup = setup;
    this.limits = settings.limits;
    this.approve = options.approve ?? settings.approve;
    this.journal = journal;
    this.#hearsIdle = journal?.replay !== undefined;
    this.callContext = new CallContext(this, options.context);
    this.log = new RunLog(settings.limits.maxLogChars);
    this.trace = new Trace(setup.emit);
    this.#calls = new Calls(this, this.trace);
    this.#deadline = new Deadline(settings.timeout, () => this.#onTimeout());
    const { promise, resolve } = Promise.withResolvers<void>();
    this.done = promise;
    this.#resolve = resolve;
  }

  start(): void {
    const { options, pool } = this.#setup;
    if (options.signal?.aborted) this.#onAbort();
    else options.signal?.addEventListener("abort", this.#onAbort);
    if (!this.ended)
      withBundles(this, modulesOf(this.#setup.program, this.journal), () => pool.request(this));
  }

  /** Ends the run now, and its isolate with it. */
  stop(error: RunError): void {
    if (this.ended) return;
    this.error = error;
    this.#end(0);
  }

  get signal(): AbortSignal {
    this.#abort ??= new AbortController();
    if (this.ended) this.#abortCalls();
    return this.#abort.signal;
  }

  get hasNoCallOpen(): boolean {
    return this.#calls.open === 0;
  }

  get takesCalls(): boolean {
    return !this.ended && !this.#isolate?.congested && !this.#deadline.hasPassed;
  }

  onIsolate(isolate: Isolate): void {
    const { program, pool } = this.#setup;
    this.#isolate = isolate;
    isolate.attach(this, stateAllowance(program.state));
    const flags =
      (this.#hearsIdle ? RunFlag.reportsIdle : 0) + (pool.isHurried(isolate) ? RunFlag.hurried : 0);
    launch(isolate, program, this.journal, flags);
    if (!this.ended) this.#deadline.start();
  }

  onRefused(kind: "busy" | "crash", message: string): void {
    this.stop(runError(kind, message));
  }

  onLost(kind: "memory" | "crash", detail: string): void {
    const { settings, program } = this.#setup;
    this.stop(
      kind === "memory"
        ? memoryError(settings.memoryLimit, program.code)
        : runError(kind, `The sandbox was lost: ${detail}.`),
    );
  }

  onMessage(message: Message): void {
    this.#setup.scope(this.#handle, message);
  }

  onDrained(): void {
    this.#setup.scope(() => this.#calls.startQueued());
  }

  deliver(op: number, id: number, text: string): void {
    if (this.ended || this.#deadline.hasPassed) return;
    this.#deliveries++;
    this.#deadline.start();
    this.#isolate?.send(op, id, text);
  }

  keep(chars: number): boolean {
    this.#keptChars += chars;
    const { maxTraceChars } = this.limits;
    if (this.#keptChars > maxTraceChars) {
      this.stop(
        runError("limit", `The run's calls add up to more than the limit of ${maxTraceChars} characters.`),
      );
    }
    return !this.ended;
  }

  async commit(): Promise<void> {
    const error = await this.journal?.commit();
    if (error) this.stop(error);
  }

  onWaitChange(): void {
    if (this.ended) return;
    if (!this.#hearsIdle) this.#isolate?.send(Op.Idle, 0, "");
    this.#hearsIdle = true;
    if (this.#idleAt !== this.#deliveries || !this.#calls.onlyAwaitApproval) this.#deadline.start();
    // A program that has already failed has no use for an approval.
    else if (this.error) this.#end(0);
    else if (this.approve) this.#deadline.stop();
    else this.#pause();
  }

  offTheClock<Value>(work: () => Value): Value {
    this.#deadline.stop();
    try {
      return work();
    } finally {
      this.onWaitChange();
    }
  }

  #onMessage({ op, id, text }: Message): void {
    if (op === Op.Call) this.#onCall(id, text);
    else if (op === Op.Returned) this.returned = { value: decode(text) };
    else if (op === Op.End) this.#onEnd(id);
    else if (op === Op.Settled) this.#hasReturned = true;
    else if (op === Op.Failed) this.#onFailed(id, text);
    else if (op === Op.Log) this.#announce(this.log.add(text));
    else if (op === Op.LogFull) this.#announce(this.log.cut());
    else if (op === Op.SetTimer) this.#setTimer(id, Number(text));
    else if (op === Op.ClearTimer) this.#timers?.clear(id);
    else if (op === Op.Idle) this.#onIdle(id);
    else if (op === Op.Tape) this.#onTape(text);
    else if (op === Op.State) this.state = text;
    else if (op === Op.NeedParser) this.#sendParser();
    else throw new ProtocolError(`unknown kind ${op}`);
  }

  #onEnd(residentKb: number): void {
    this.paused = this.#pausing;
    if (!this.paused && (this.#calls.open > 0 || !(this.returned || this.error)))
      throw new ProtocolError("the run ended too early");
    if (this.#goLive()) this.#end(residentKb);
  }

  #onFailed(failure: number, text: string): void {
    this.error = errorOfFailure(failure, text, this.#setup.program.code, this.#setup.settings.memoryLimit);
    this.wasUnawaited = failure === Failure.unawaited;
    if (this.error.kind === "memory") this.#end(0);
  }

  #onIdle(deliveries: number): void {
    this.#idleAt = deliveries;
    // Not at the launch: an isolate that asks for the parser expects it as the next message.
    if (this.#deliveries === 0)
      this.journal?.replay?.redeliver((op, id, text) => this.deliver(op, id, text), this.trace);
    if (deliveries === this.#deliveries && this.#goLive()) this.onWaitChange();
  }

  #onTape(readings: string): void {
    if (this.keep(readings.length)) this.journal?.noteTape(readings);
  }

  /** A replayed line was announced the first time round. */
  #announce(line: string | undefined): void {
    if (line !== undefined && !this.journal?.replay) this.#setup.emit?.({ type: "log", line });
  }

  #sendParser(): void {
    withBundles(this, [PARSER_BUNDLE], () => sendBundle(this.#isolate as Isolate, PARSER_BUNDLE));
  }

  #onCall(id: number, text: string): void {
    const entry = this.#setup.entries[id >>> 1];
    if (entry === undefined || id % 2 !== this.trace.calls.length % 2)
      throw new ProtocolError("a call is out of place");
    const { maxCalls } = this.limits;
    if (this.trace.calls.length >= maxCalls) {
      this.stop(runError("limit", `The program made more than the limit of ${maxCalls} tool calls.`));
      return;
    }
    if (!this.keep(text.length)) return;
    const args = decode(text);
    if (!Array.isArray(args)) throw new ProtocolError("a call has no arguments");
    const call = this.trace.add(entry, args, text);
    const diverged = this.journal?.noteCall(call, text);
    if (diverged) this.stop(diverged);
    else if (!this.journal?.replay) this.#calls.admit(call);
    if (!this.hasNoCallOpen) this.#noteWaiting();
  }

  #noteWaiting(): void {
    if (!this.ended) this.#setup.pool.noteWaiting(this.#isolate as Isolate);
  }

  #setTimer(id: number, delayMs: number): void {
    if (this.journal?.replay?.alreadyFires(id)) return;
    const fire = (fired: number): void => {
      this.journal?.noteFire(fired);
      if (!this.journal || this.keep(16)) this.deliver(Op.Fire, fired, "");
    };
    this.#timers ??= new GuestTimers(fire, this.journal?.replay !== undefined);
    this.#timers.set(id, delayMs);
    this.#noteWaiting();
    const { maxTimers } = this.limits;
    if (this.#timers.size > maxTimers)
      this.stop(runError("limit", `The program has more than ${maxTimers} timers pending.`));
  }

  /** Ends a replay, if one is going on, and takes up what it left open. False if that ended the run. */
  #goLive(): boolean {
    if (!this.journal?.replay) return true;
    const diverged = this.journal.endReplay(this.trace.calls.length);
    if (diverged) this.stop(diverged);
    for (const call of this.trace.calls) if (call.stage !== "done" && !this.ended) this.#calls.admit(call);
    if (!this.ended) this.#timers?.release();
    return !this.ended;
  }

  /** The isolate drops the program and answers with `End`, fit for another run. */
  #pause(): void {
    this.#pausing = true;
    this.#timers?.clearAll();
    this.#isolate?.send(Op.End, 0, "");
  }

  #onTimeout(): void {
    // A host that was held up may not have read that the run ended in time.
    this.#isolate?.catchUp();
    if (this.ended) return;
    const { timeout } = this.#setup.settings;
    // The program's own error says more than the wait for its leftover calls does.
    const error =
      this.error ??
      this.journal?.blameForTimeout(timeout) ??
      timeoutError(timeout, this.trace, this.#hasReturned);
    if (this.error || !this.#hasReturned) this.stop(error);
    else {
      this.error = error;
      this.#isolate?.send(Op.Finish, 0, "");
      setTimeout(() => this.stop(error), LAST_WORD_MS);
    }
  }

  /** `residentKb` is 0 unless the isolate is fit for another run. */
  #end(residentKb: number): void {
    const { pool, options } = this.#setup;
    this.ended = true;
    this.#deadline.stop();
    this.droppedTimers = this.#timers?.size ?? 0;
    this.#timers?.clearAll();
    options.signal?.removeEventListener("abort", this.#onAbort);
    if (this.#isolate) {
      this.#isolate.detach(residentKb);
      pool.release(this.#isolate);
    } else pool.leave(this);
    if (this.error)
      this.#setup.scope(() => {
        this.trace.abandon();
        this.#abortCalls();
      });
    this.#resolve();
  }

  #abortCalls(): void {
    const { error } = this;
    if (error && (error.kind !== "thrown" || this.#calls.open > 0)) this.#abort?.abort(abortReasonOf(error));
  }
}
