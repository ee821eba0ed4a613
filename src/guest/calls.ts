import {
  apply,
  concat,
  define,
  isConcatSpreadable,
  keys,
  makeError,
  parse,
  RealError,
  RealPromise,
} from "../wire/builtins";
import { decode } from "../wire/decoder";
import type { Rest } from "../wire/messages";
import { Op, type Rejection } from "../wire/messages";
import { encodeArguments, markAsLimit, send } from "./bridge";
import { type CallSite, failedCall, isCopying } from "./outcome";

export type Stub = (...args: unknown[]) => Promise<unknown>;

/** Not an array, whose prototype a program can change. */
type Portions = { length: number; [index: number]: unknown };
type Waiter = [
  resolve: (value: unknown) => void,
  reject: (error: unknown) => void,
  site: CallSite,
  portions: Portions | undefined,
];

const waiting = { __proto__: null } as Record<number, Waiter | undefined>;
let callCount = 0;

export function numberCallsAnew(): void {
  callCount = 0;
}

export function stub(name: string, index: number, onlySite: number | null): Stub {
  const root = `${name}: arguments`;
  return (...args) => {
    // Copying reads a getter more than once, and each read would be a call.
    if (isCopying)
      throw makeError(
        "TypeError",
        `A getter or toJSON in the result calls ${name}. Call it before you return.`,
      );
    const site = onlySite ?? new RealError();
    try {
      // A getter among the arguments may make a call of its own.
      const text = encodeArguments(args, root);
      // Sent first, so that the host works on it while the promise is made.
      send(Op.Call, index * 2 + (callCount % 2), text);
    } catch (error) {
      return new RealPromise((_, reject) => reject(failedCall(error, site)));
    }
    const id = callCount++;
    return new RealPromise((resolve, reject) => {
      waiting[id] = [resolve, reject, site, undefined];
    });
  };
}

/** Takes a call's result, a portion of it, or its error. */
export function deliver(op: number, id: number, text: string): void {
  const waiter = waiting[id];
  if (waiter === undefined) return;
  const { 0: resolve, 1: reject, 2: site } = waiter;
  try {
    if (op === Op.Portion) {
      addPortion(waiter, parse(text));
      return;
    }
    if (op === Op.Reject) throw toolError(decode(text) as Rejection);
    if (op === Op.Text) resolve(text);
    else resolve(op === Op.Rest ? completed(waiter, parse(text)) : decode(text));
  } catch (error) {
    reject(failedCall(error, site));
  }
  waiting[id] = undefined;
}

function addPortion(waiter: Waiter, items: unknown): void {
  // `concat` would ask the prototype.
  define(items as object, isConcatSpreadable, true, false);
  waiter[3] ??= { __proto__: null, length: 0 } as Portions;
  waiter[3][waiter[3].length++] = items;
}

function completed(waiter: Waiter, rest: Rest): unknown {
  const { 0: path } = rest;
  let holder = rest as unknown as Record<string, unknown>;
  let key = "1";
  for (let i = 0; i < path.length; i++) {
    holder = holder[key] as Record<string, unknown>;
    key = path[i] as string;
  }
  addPortion(waiter, holder[key]);
  // Not an array, or `concat` would ask it what kind of array to make.
  const nothing = { __proto__: null, [isConcatSpreadable]: true };
  holder[key] = apply(concat, nothing, waiter[3] as unknown as unknown[]);
  return rest[1];
}

function toolError({ name, message, overLimit, fields }: Rejection): Error {
  const error = makeError(name, message);
  // Its own has only frames of this runtime, and on one engine no message, so a program that logs it would say nothing.
  define(error, "stack", `${name}: ${message}`, false);
  const names = keys(fields);
  for (let i = 0; i < names.length; i++) define(error, names[i] as string, fields[names[i] as string], true);
  if (overLimit) markAsLimit(error);
  return error;
}
