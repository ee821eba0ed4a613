import { PROGRAM_FILE } from "../wire/lines";
import {
  Failure,
  type IsolateConfig,
  type Message,
  Op,
  PARSER_BUNDLE,
  RunFlag,
  stateAllowance,
} from "../wire/messages";
import { bodyAsWritten } from "./as-written";
import type { Context, Engine } from "./engine";
import { withoutConstructors } from "./error-frames";
import type { HostLink } from "./host-link";
import { Litter } from "./litter";
import type { MemoryCap } from "./memory-cap";
import { natives } from "./natives";
import type prepare from "./prepare";
import { REHEARSAL, unseenPrograms } from "./rehearsal-texts";
import { Tape } from "./tape";

const MAX_UNREPORTED_READINGS = 1000;
/** How long an isolate is idle before it gives back what earlier runs left. */
const QUIET_MS = 20;
/** The names of the binary types, of what makes one, and of the ways to the global object. */
const MAY_REACH_BINARY =
  /\d(?:Clamped)?Array|ArrayBuffer|DataView|TextEncoder|globalThis|\b(?:this\b(?!\.| \w)|eval\b|Function\b)/;

/** What the pump knows of the run in its context. */
class RunState {
  tape = new Tape();
  readonly timers = new Set<number>();
  code = "";
  startedAt = 0;
  calls = 0;
  deliveries = 0;
  reportsIdle = false;
  hurried = false;
  hasState = false;
  extraBytes = 0;
  wasPrepared = false;
  settled = false;
  concluded = false;
}

/** Moves messages between the host and one fresh context after another. */
export class Pump {
  readonly #link: HostLink;
  readonly #bundles = new Map<string, string>();
  #prepare: typeof prepare | undefined;
  #context!: Context;
  #run = new RunState();
  #rehearsing = false;

  constructor(link: HostLink) {
    this.#link = link;
  }

  /** Everything that a context sends arrives here. */
  readonly outlet = (op: number, id: number, text: string): string | undefined => {
    if (op === Op.Native) return this.#callNative(text);
    if (!this.#rehearsing) this.#relay(op, id, text);
    return undefined;
  };

  #relay(op: number, id: number, text: string): void {
    const run = this.#run;
    switch (op) {
      case Op.Settled:
        run.settled = true;
        if (run.calls === 0) return;
        break;
      case Op.Call:
        this.#reportTape();
        run.calls++;
        break;
      case Op.State:
        this.#reportTape();
        break;
      case Op.SetTimer:
        run.timers.add(id);
        break;
      case Op.ClearTimer:
        run.timers.delete(id);
        break;
      case Op.Returned:
        run.concluded = true;
        // `End` follows, or else a wait, which rings.
        this.#link.send(op, id, text, true);
        return;
      case Op.Failed: {
        run.concluded = true;
        const report = withoutConstructors(text, run.code);
        this.#link.send(
          op,
          id,
          run.wasPrepared ? this.#parser().relocate(report, id === Failure.syntax) : report,
        );
        return;
      }
    }
    // A host on this core takes the turn's messages together. Should the turn last, its watch finds them.
    this.#link.send(op, id, text, this.#link.sharesCore);
  }

  /** Serves runs until the isolate is spent. `context` is the first one, made before lockdown. */
  async serve(
    engine: Engine,
    context: Context,
    cap: MemoryCap,
    { recycleAfter }: IsolateConfig,
  ): Promise<void> {
    this.#context = context;
    const litter = new Litter();
    for (let runs = 1; ; runs++) {
      await this.#serveRun();
      const verdict = cap.judge(performance.now() - this.#run.startedAt, this.#run.extraBytes);
      if (verdict === "over") this.#link.send(Op.Failed, Failure.memory);
      const recycles = runs % recycleAfter === 0;
      const spent = verdict !== "fine" || (recycles && !engine.recycle);
      this.#link.send(Op.End, spent ? 0 : cap.residentKb);
      if (spent) return;
      const { hurried } = this.#run;
      if (!hurried) this.#link.letHostFinish();
      const collects = !recycles && litter.isDueAfterRun(hurried);
      this.#renewContext(engine, recycles ? engine.recycle : collects ? engine.collect : undefined);
      if (recycles || collects) litter.clear();
      if (collects && !hurried) litter.collected(!this.#link.hasMessage);
      if (!hurried) await this.#rehearse(runs);
      cap.settle();
      if (cap.isBloated && this.#link.staysQuietFor(QUIET_MS)) {
        this.#renewContext(engine, () => {
          engine.recycle?.();
          cap.shrink();
        });
        await this.#rehearse(-runs);
      }
    }
  }

  #renewContext(engine: Engine, betweenContexts: (() => void) | undefined): void {
    this.#context[Symbol.dispose]();
    betweenContexts?.();
    this.#run = new RunState();
    this.#context = engine.createContext();
  }

  /** Gives way to a run after any step. */
  async #rehearse(serial: number): Promise<void> {
    this.#rehearsing = true;
    for (const [op, text] of REHEARSAL) if (!this.#link.hasMessage) await this.#context.send(op, 0, text);
    for (const code of unseenPrograms(serial)) if (!this.#link.hasMessage) await this.#start(code);
    this.#rehearsing = false;
  }

  async #serveRun(): Promise<void> {
    const run = this.#run;
    let message = this.#link.receive(false);
    run.startedAt = performance.now();
    for (; message.op !== Op.Run; message = this.#link.receive(true)) {
      const turn = this.#setUp(message);
      if (turn) await turn;
    }
    run.reportsIdle = (message.id & RunFlag.reportsIdle) !== 0;
    run.hurried = (message.id & RunFlag.hurried) !== 0;
    await this.#start(JSON.parse(message.text));
    for (;;) {
      if (run.calls === 0 && (run.settled || run.timers.size === 0)) {
        if (await this.#conclude()) return;
        continue;
      }
      if (run.reportsIdle && !this.#link.hasMessage) {
        this.#reportTape();
        this.#link.send(Op.Idle, run.deliveries);
      }
      const { op, id, text } = this.#link.receive(true);
      if (op === Op.End) return;
      if (op === Op.Idle) {
        run.reportsIdle = true;
        continue;
      }
      run.deliveries++;
      if (op === Op.Fire) run.timers.delete(id);
      else if (op !== Op.Portion && op !== Op.Finish) run.calls--;
      const turn = this.#context.send(op, id, text);
      if (turn) await turn;
    }
  }

  #setUp({ op, id, text }: Message): unknown {
    switch (op) {
      case Op.Bind:
        return this.#context.send(op, id, text);
      case Op.State:
        this.#run.hasState = true;
        this.#run.extraBytes = stateAllowance(text);
        return this.#context.send(op, id, text);
      case Op.Module: {
        const body = `"use strict";const provide=arguments[0];${this.#bundles.get(text)}`;
        return this.#context.sendFunction(op, body, text);
      }
      case Op.Tape:
        this.#run.tape = new Tape(text);
        return;
      case Op.Bundle:
        this.#keepBundle(text);
        return;
      default:
        // A timer of the last run, which fired as that run ended.
        return;
    }
  }

  #keepBundle(text: string): void {
    const split = text.indexOf("\n");
    this.#bundles.set(text.slice(0, split), text.slice(split + 1));
  }

  async #start(code: string): Promise<void> {
    const run = this.#run;
    run.code = code;
    if (MAY_REACH_BINARY.test(code)) await this.#context.send(Op.KeepBinary, 0, "");
    const checksState = run.hasState && /\bvar\b/.test(code) && /\bstate\b/.test(code);
    const asWritten = checksState ? undefined : bodyAsWritten(code);
    if (asWritten && (await this.#context.sendFunction(Op.Start, asWritten, PROGRAM_FILE))) return;
    run.wasPrepared = true;
    const prepared = this.#parser()(code, checksState);
    if ("body" in prepared && (await this.#context.sendFunction(Op.Start, prepared.body, PROGRAM_FILE)))
      return;
    const { name, message, line } = "error" in prepared ? prepared.error : this.#context.syntaxError;
    run.settled = true;
    this.outlet(
      Op.Failed,
      Failure.syntax,
      [name, message, line ?? ""].map((part) => JSON.stringify(part)).join("\n"),
    );
  }

  /** Files cannot be opened here, so the host sends the parser, to the isolates that need it. */
  #parser(): typeof prepare {
    this.#prepare ??= this.#fetchParser();
    return this.#prepare;
  }

  #fetchParser(): typeof prepare {
    this.#link.send(Op.NeedParser);
    this.#keepBundle(this.#link.receive(true).text);
    let parser!: typeof prepare;
    new Function("provide", this.#bundles.get(PARSER_BUNDLE) as string)((given: typeof prepare) => {
      parser = given;
    });
    this.#bundles.delete(PARSER_BUNDLE);
    return parser;
  }

  /** Nothing is left to wait for. False if asking for the outcome set more work going. */
  async #conclude(): Promise<boolean> {
    const run = this.#run;
    const wasSettled = run.settled;
    run.settled = false;
    if (!run.concluded) await this.#context.send(Op.Finish, 0, "");
    if (run.concluded) {
      run.settled = true;
      return run.calls === 0;
    }
    if (wasSettled) return false;
    this.#link.send(Op.Failed, Failure.deadlock);
    return true;
  }

  #callNative(request: string): string {
    const split = request.indexOf("\n");
    const name = request.slice(0, split);
    const { tape } = this.#run;
    try {
      if (tape.unreported > MAX_UNREPORTED_READINGS) this.#reportTape();
      const args: never[] = JSON.parse(request.slice(split + 1));
      const value = Tape.provides(name) ? tape.read(name, args[0]) : natives[name]?.(...args);
      return value === undefined ? "[]" : JSON.stringify([value]);
    } catch (error) {
      return JSON.stringify([(error as Error).name, (error as Error).message]);
    }
  }

  #reportTape(): void {
    if (this.#run.tape.unreported > 0) this.#link.send(Op.Tape, 0, this.#run.tape.takeReport());
  }
}
