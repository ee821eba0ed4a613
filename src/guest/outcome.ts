import type { Builtins } from "../wire/builtins";
import type { Failure as Failures, GuestLimits, Op as Ops } from "../wire/messages";
import type { Bridge } from "./bridge";

/** An offset in the program, or an error whose stack trace shows the place. */
export type CallSite = number | Error;

/** Follows a program to its end, and reports how it ended. */
export interface Outcome {
  start(program: () => unknown): void;
  /** Ends the run as if the program had thrown `error`. */
  fail(error: unknown): void;
  /** Notes that `error` stands for a call made at `site`, and returns it. */
  failedCall(error: unknown, site: CallSite): unknown;
  unhandled(promise: object, reason: unknown): void;
  restoreState(text: string): void;
  /** Nothing more will happen. Reports, or sends `Settled` again after waiting for promises in the result. */
  finish(): void;
}

/** The guest runs this function from its source text, so it refers to nothing outside itself. */
export function createOutcome(
  builtins: Builtins,
  Op: typeof Ops,
  Failure: typeof Failures,
  limits: GuestLimits,
  bridge: Bridge,
): Outcome {
  const { apply, define, mapGet, mapSet, types } = builtins;
  const { send } = bridge;
  const global = globalThis as Record<string, unknown>;
  const MAX_REPORT_CHARS = 65536;
  let phase: "running" | "returned" | "failed" = "running";
  let result: unknown;
  /** Set once the program has touched its session's state. */
  let state: { value: unknown } | undefined;
  let unsettled = 0;
  let settled: Map<unknown, { instead: unknown }> | undefined;
  let callSites: Map<unknown, CallSite> | undefined;
  let rejections: Map<object, { reason: unknown; handled: boolean }> | undefined;

  const isPromise = (value: unknown): value is Promise<unknown> =>
    apply(builtins.isPrototypeOf, types.Promise.prototype, [value]);

  function fail(error: unknown): void {
    if (phase === "failed") return;
    phase = "failed";
    const site = (callSites && apply(mapGet, callSites, [error])) as CallSite | undefined;
    let report: unknown[] = ["Error", error, ""];
    try {
      const { name, message, stack } = error as Error;
      const trace = typeof site === "number" ? site : site ? site.stack : stack;
      if (typeof message === "string") report = [typeof name === "string" ? name : "Error", message, trace];
    } catch {
      // Null, or an object whose getters throw: the value is reported as it is.
    }
    const isLimit = apply(mapGet, bridge.limitErrors, [error]);
    send(Op.Failed, isLimit ? Failure.limit : Failure.thrown, bridge.encodeLoosely(report, MAX_REPORT_CHARS));
    send(Op.Settled, 0, "");
  }

  async function follow(begin: () => unknown, onValue: (value: unknown) => void): Promise<void> {
    try {
      const value = begin();
      // With this, `await` does not consult a prototype that the program may have changed.
      if (isPromise(value) && value.constructor !== types.Promise)
        define(value, "constructor", types.Promise, false);
      onValue(await value);
    } catch (error) {
      fail(error);
    }
  }

  function succeed(): void {
    if (phase === "running") phase = "returned";
    send(Op.Settled, 0, "");
  }

  function settleInResult(value: unknown, uncopyable: string | undefined): { instead: unknown } | undefined {
    if (!isPromise(value)) return bridge.asJson(value, uncopyable);
    settled ??= new types.Map();
    const known: { instead: unknown } | undefined = apply(mapGet, settled, [value]);
    if (known) return known;
    const slot: { instead: unknown } = { instead: null };
    apply(mapSet, settled, [value, slot]);
    phase = "running";
    unsettled++;
    follow(
      () => value,
      (settledValue) => {
        slot.instead = settledValue;
        if (--unsettled === 0) succeed();
      },
    );
    return slot;
  }

  /** A failed call that no code looked at fails the run. Any other stray rejection is logged. */
  function reportRejections(): void {
    const report = ({ reason, handled }: { reason: unknown; handled: boolean }): void => {
      if (handled) return;
      if (phase !== "failed" && callSites && apply(mapGet, callSites, [reason]) !== undefined) fail(reason);
      else if (phase !== "failed") bridge.log("Unhandled rejection:", reason);
    };
    if (rejections) apply(builtins.mapEach, rejections, [report]);
    rejections = undefined;
  }

  function finish(): void {
    if (phase !== "returned") {
      reportRejections();
      return;
    }
    try {
      const text = bridge.encode(result, "result", settleInResult);
      if (unsettled > 0) return;
      reportRejections();
      if (state && phase === "returned") {
        send(Op.State, 0, bridge.encode(state.value, "state", bridge.asJson, limits.maxStateChars));
      }
      send(Op.Returned, 0, text);
    } catch (error) {
      fail(error);
    }
  }

  return {
    fail,
    finish,
    start(program) {
      // A rehearsal may have come first.
      phase = "running";
      follow(program, (value) => {
        result = value;
        succeed();
      });
    },
    failedCall(error, site) {
      callSites ??= new types.Map();
      apply(mapSet, callSites, [error, site]);
      return error;
    },
    unhandled(promise, reason) {
      const rejection = { reason, handled: false };
      rejections ??= new types.Map();
      apply(mapSet, rejections, [promise, rejection]);
      // The engine does not say when a handler comes later. But `await` and `then` both read this.
      const get = (): unknown => {
        rejection.handled = true;
        return types.Promise;
      };
      builtins.defineProperty(promise, "constructor", { __proto__: null, get, configurable: true } as never);
    },
    restoreState(text) {
      // Many programs have the word only as a field's name. They need not pay for reading and writing it.
      builtins.defineProperty(global, "state", {
        get() {
          state ??= { value: bridge.decode(text) };
          return state.value;
        },
        set(value) {
          state = { value };
        },
      });
    },
  };
}
