import type { Builtins } from "../wire/builtins";
import type { Binding, Op as Ops, Rejection } from "../wire/messages";
import type { Rest } from "../wire/portions";
import type { Bridge } from "./bridge";
import type { GuestModule } from "./module";
import type { CallSite, Outcome } from "./outcome";
import type { rehearse as rehearsal } from "./rehearsal";

/** The one way into a context. The engine also calls it with each promise that is rejected unhandled. */
export type Entry = (op: number | object, id: number, payload: unknown) => void;

/**
 * Gives a context its tools, and passes on what the pump sends.
 *
 * The guest runs this function from its source text, so it refers to nothing outside itself.
 */
export function createRuntime(
  builtins: Builtins,
  Op: typeof Ops,
  bridge: Bridge,
  outcome: Outcome,
  rehearse: typeof rehearsal,
): Entry {
  const { define, types } = builtins;
  const { send, decode } = bridge;
  const global = globalThis as unknown as Record<string, Record<string, unknown>>;
  const waiting = { __proto__: null } as Record<number, Waiter | undefined>;
  let bindings: Binding[] = [];
  let callCount = 0;
  let onTimer: ((id: number) => void) | undefined;

  interface Waiter {
    resolve(value: unknown): void;
    reject(error: unknown): void;
    site: CallSite;
    /** Not an array, whose prototype a program can change. */
    portions: { length: number; [index: number]: unknown } | undefined;
  }

  function stub(
    name: string,
    index: number,
    onlySite: number | null,
  ): (...args: unknown[]) => Promise<unknown> {
    const root = `${name}: arguments`;
    return (...args) => {
      const site = onlySite ?? new types.Error();
      let id: number;
      try {
        // Sent first, so that the host works on it while the promise is made.
        send(Op.Call, index, bridge.encodeArguments(args, root));
        id = callCount++;
      } catch (error) {
        return new types.Promise((_, reject) => reject(outcome.failedCall(error, site)));
      }
      return new types.Promise((resolve, reject) => {
        waiting[id] = { resolve, reject, site, portions: undefined };
      });
    };
  }

  /** Tools are bound only now, so that text which does not compile as one function has called none. */
  function start(program: Parameters<Outcome["start"]>[0]): void {
    for (let i = 0; i < bindings.length; i++) {
      const { 0: name, 1: index, 2: namespace, 3: site } = bindings[i] as Binding;
      if (index < 0) global[name] = {};
      else define(namespace ? (global[namespace] as object) : global, name, stub(name, index, site), true);
    }
    callCount = 0;
    outcome.start(program);
  }

  function deliver(op: number, id: number, text: string): void {
    const waiter = waiting[id];
    if (waiter === undefined) return;
    try {
      if (op === Op.Resolve) waiter.resolve(decode(text));
      else if (op === Op.Reject) throw toolError(decode(text) as Rejection);
      else if (!gather(waiter, op === Op.Rest, builtins.parse(text))) return;
    } catch (error) {
      waiter.reject(outcome.failedCall(error, waiter.site));
    }
    waiting[id] = undefined;
  }

  /** True once the result is whole. */
  function gather(waiter: Waiter, isRest: boolean, parsed: unknown): boolean {
    waiter.portions ??= { __proto__: null, length: 0 } as { length: number };
    const { portions } = waiter;
    if (!isRest) {
      portions[portions.length++] = parsed;
      return false;
    }
    const { 0: key, 1: value } = parsed as Rest;
    portions[portions.length++] = key === null ? value : (value as Record<string, unknown>)[key];
    const list = builtins.apply(builtins.flat, portions, []);
    if (key !== null) define(value as object, key, list, true);
    waiter.resolve(key === null ? list : value);
    return true;
  }

  function toolError({ name, message, overLimit, fields }: Rejection): Error {
    const error = builtins.makeError(name, message);
    const names = builtins.keys(fields);
    for (let i = 0; i < names.length; i++)
      define(error, names[i] as string, fields[names[i] as string], true);
    if (overLimit) builtins.apply(builtins.mapSet, bridge.limitErrors, [error, true]);
    return error;
  }

  function install(module: GuestModule): void {
    const globals = module({
      native: bridge.native,
      clone: (value) => decode(bridge.encode(value, "structuredClone: value")),
      timers: {
        set: (id, delay) => send(Op.SetTimer, id, `${delay}`),
        clear: (id) => send(Op.ClearTimer, id, ""),
        onFire(listener) {
          onTimer = listener;
        },
      },
      fail: outcome.fail,
    });
    for (const name in globals) define(global, name, globals[name], false);
  }

  return (op, id, payload) => {
    if (typeof op === "object") outcome.unhandled(op, id);
    else if (op >= Op.Resolve && op <= Op.Reject) deliver(op, id, payload as string);
    else if (op === Op.Start) start(payload as never);
    else if (op === Op.Finish) outcome.finish();
    else if (op === Op.Bind) bindings = builtins.parse(payload as string);
    else if (op === Op.Rehearse) start(() => rehearse(stub("tool", 0, 0)));
    else if (op === Op.Fire) onTimer?.(id);
    else if (op === Op.State) outcome.restoreState(payload as string);
    else if (op === Op.Module) (payload as (install: unknown) => void)(install);
  };
}
