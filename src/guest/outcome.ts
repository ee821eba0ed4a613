import { asJson } from "../wire/as-json";
import {
  apply,
  define,
  defineProperty,
  getPrototypeOf,
  includes,
  inherits,
  mapEach,
  mapGet,
  mapSet,
  RealMap,
  RealPromise,
} from "../wire/builtins";
import { decode } from "../wire/decoder";
import { Failure, Op } from "../wire/messages";
import { messageWithReasons } from "../wire/reasons";
import { encode, encodeLoosely, isLimit, log, send } from "./bridge";

// From the function that the isolate wraps round this bundle.
declare const maxStateChars: number;

/** An offset in the program, or an error whose stack trace shows the place. */
export type CallSite = number | Error;

const MAX_REPORT_CHARS = 65536;
let phase: "running" | "returned" | "failed" = "running";
let result: unknown;
/** Set once the program has touched its session's state. */
let state: { value: unknown } | undefined;
/** Set while the result or the state is being copied out. */
export let isCopying = false;
let unsettled = 0;
let settled: Map<unknown, { instead: unknown }> | undefined;
let callSites: Map<unknown, CallSite> | undefined;
let rejections: Map<object, { reason: unknown; handled: boolean }> | undefined;

/** A program that wraps an error would otherwise hide what failed. */
function withCause(error: unknown, message: string): string {
  const reason = ((error as Error).cause as Error | undefined)?.message;
  return typeof reason === "string" && !apply(includes, message, [reason])
    ? `${message} (caused by: ${reason})`
    : message;
}

/** Ends the run as if the program had thrown `error`. */
export function fail(error: unknown, failure: number = Failure.thrown): void {
  if (phase === "failed") return;
  phase = "failed";
  const site = (callSites && apply(mapGet, callSites, [error])) as CallSite | undefined;
  let report: unknown[] = ["Error", error, ""];
  try {
    const { name, message, stack } = error as Error;
    const trace = typeof site === "number" ? site : site ? site.stack : stack;
    if (typeof message === "string")
      report = [
        typeof name === "string" ? name : "Error",
        withCause(error, messageWithReasons(error, message)),
        trace,
      ];
  } catch {
    // Null, or an object whose getters throw: the value is reported as it is.
  }
  send(Op.Failed, isLimit(error) ? Failure.limit : failure, encodeLoosely(report, MAX_REPORT_CHARS));
  send(Op.Settled, 0, "");
}

async function follow(work: () => unknown, onValue: (value: unknown) => void): Promise<void> {
  try {
    const value = work();
    // With this, `await` does not consult a prototype that the program may have changed.
    if (
      value &&
      getPrototypeOf(value) === RealPromise.prototype &&
      (value as object).constructor !== RealPromise
    )
      define(value as object, "constructor", RealPromise, false);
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
  if (!inherits(value, RealPromise)) return asJson(value, uncopyable);
  settled ??= new RealMap();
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
    if (phase !== "failed" && callSites && apply(mapGet, callSites, [reason]) !== undefined)
      fail(reason, Failure.unawaited);
    else if (phase !== "failed") log("Unhandled rejection:", reason);
  };
  if (rejections) apply(mapEach, rejections, [report]);
  rejections = undefined;
}

/** Nothing more will happen. Reports, or sends `Settled` again after waiting for promises in the result. */
export function finish(): void {
  if (phase !== "returned") {
    reportRejections();
    return;
  }
  isCopying = true;
  try {
    const text = encode(result, "result", settleInResult);
    if (unsettled > 0) return;
    reportRejections();
    if (state && phase === "returned") {
      send(Op.State, 0, encode(state.value, "state", asJson, maxStateChars));
    }
    send(Op.Returned, 0, text);
  } catch (error) {
    fail(error);
  } finally {
    isCopying = false;
  }
}

/** Runs a program, and follows it to its end. */
export function begin(program: () => unknown): void {
  // A rehearsal may have come first.
  phase = "running";
  follow(program, (value) => {
    result = value;
    succeed();
  });
}

/** Notes that `error` stands for a call made at `site`, and returns it. */
export function failedCall(error: unknown, site: CallSite): unknown {
  callSites ??= new RealMap();
  apply(mapSet, callSites, [error, site]);
  return error;
}

export function noteUnhandled(promise: object, reason: unknown): void {
  const rejection = { reason, handled: false };
  rejections ??= new RealMap();
  apply(mapSet, rejections, [promise, rejection]);
  // The engine does not say when a handler comes later. But `await` and `then` both read this.
  const get = (): unknown => {
    rejection.handled = true;
    return RealPromise;
  };
  defineProperty(promise, "constructor", { __proto__: null, get, configurable: true } as never);
}

export function restoreState(encoded: string): void {
  let text = encoded;
  // Many programs have the word only as a field's name. They need not pay for reading and writing it.
  defineProperty(globalThis, "state", {
    get() {
      state ??= { value: decode(text) };
      text = "";
      return state.value;
    },
    set(value) {
      state = { value };
    },
  });
}
