import type { Builtins } from "../wire/builtins";
import type { Binding, Op as Ops, Rejection } from "../wire/messages";
import type { Bridge } from "./bridge";
import type { GuestModule } from "./module";
import type { Outcome } from "./outcome";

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
  globals: object,
  rehearse: (unseen: () => unknown) => void,
): Entry {
  const { define, types } = builtins;
  const { send, decode } = bridge;
  const global = globals as Record<string, Record<string, unknown>>;
  const waiting = { __proto__: null } as Record<number, Waiter | undefined>;
  let bindings: Binding[] = [];
  let callCount = 0;
  let onTimer: ((id: number) => void) | undefined;

  interface Waiter {
    resolve(value: unknown): void;
    reject(error: unknown): void;
    /** Its stack says where the program made the call. */
    site: Error;
  }

  function stub(name: string, index: number): (...args: unknown[]) => Promise<unknown> {
    const root = `${name}: arguments`;
    return (...args) => {
      const site = new types.Error();
      return new types.Promise((resolve, reject) => {
        try {
          // Encoded first: a getter among the arguments may make a call of its own.
          const text = `${index}\n${bridge.encode(args, root, bridge.asJson)}`;
          send(Op.Call, callCount, text);
          waiting[callCount++] = { resolve, reject, site };
        } catch (error) {
          reject(outcome.failedCall(error, site));
        }
      });
    };
  }

  /** Tools are bound only now, so that text which does not compile as one function has called none. */
  function start(program: Parameters<Outcome["start"]>[0]): void {
    for (let i = 0; i < bindings.length; i++) {
      const { 0: name, 1: index, 2: namespace } = bindings[i] as Binding;
      if (index < 0) global[name] = {};
      else define(namespace ? (global[namespace] as object) : global, name, stub(name, index), true);
    }
    outcome.start(program);
  }

  function settle(id: number, ok: boolean, text: string): void {
    const waiter = waiting[id];
    if (waiter === undefined) return;
    waiting[id] = undefined;
    try {
      if (!ok) throw toolError(decode(text) as Rejection);
      waiter.resolve(decode(text));
    } catch (error) {
      waiter.reject(outcome.failedCall(error, waiter.site));
    }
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
    if (op === Op.Resolve || op === Op.Reject) settle(id, op === Op.Resolve, payload as string);
    else if (op === Op.Start) start(payload as never);
    else if (op === Op.Finish) outcome.finish();
    else if (op === Op.Bind) bindings = builtins.parse(payload as string);
    else if (op === Op.Rehearse) rehearse(payload as never);
    else if (op === Op.Fire) onTimer?.(id);
    else if (op === Op.State) outcome.restoreState(payload as string);
    else if (op === Op.Module) (payload as (install: unknown) => void)(install);
    else outcome.unhandled(op as object, id);
  };
}
