// A context's only link to the outside. It lives in a closure, out of a program's reach.
import { asJson } from "../wire/as-json";
import { apply, makeError, mapGet, mapSet, parse, RealMap, slice, stringify } from "../wire/builtins";
import { encodeOrRefuse, type Substitute } from "../wire/encoder";
import { Op, type Outlet } from "../wire/messages";
import { encodePlain } from "../wire/plain";
import { abridge } from "./abridge";

// From the function that the isolate wraps round this bundle.
declare const outlet: Outlet;
declare const maxValueChars: number;
declare const maxValueDepth: number;
declare const maxLogChars: number;

/** Errors that stand for a limit. Kept apart from the errors, so that a program cannot forge one. */
const limitErrors = new RealMap<unknown, true>();
let logRoom = maxLogChars;
/** Once a value was too large to show, later ones are given up on sooner: a loop may log it again and again. */
let hasOverflowed = false;

export const markAsLimit = (error: Error): void => apply(mapSet, limitErrors, [error, true]);
export const isLimit = (error: unknown): boolean => apply(mapGet, limitErrors, [error]) === true;

export function send(op: number, id: number, text: string): string | undefined {
  try {
    return outlet(op | 0, id | 0, text);
  } catch {
    // Whatever was thrown may belong to another realm, and must not reach the program.
    throw makeError("RangeError", "Maximum call stack size exceeded.");
  }
}

/** Throws an error that gives the path to what cannot cross. */
export function encode(
  value: unknown,
  root: string,
  substitute?: Substitute,
  maxChars = maxValueChars,
): string {
  const text = encodeOrRefuse(value, { root, maxChars, maxDepth: maxValueDepth, substitute });
  if (typeof text === "string") return text;
  const error = makeError(text.overLimit ? "LimitError" : "DataCloneError", text.message);
  if (text.overLimit) markAsLimit(error);
  throw error;
}

export function encodeArguments(args: unknown[], root: string): string {
  // The usual call has one plain argument. That spares the search for named properties on the list.
  const text = args.length === 1 ? encodePlain(args[0], maxValueChars - 2, maxValueDepth - 1) : undefined;
  return text === undefined ? encode(args, root, asJson) : `[${text}]`;
}

function encodeStart(value: unknown, describe: Substitute, maxChars: number): string {
  try {
    return encode(abridge(value, 0), "value", describe, maxChars);
  } catch {
    return '"[too large to show]"';
  }
}

/** For reports: what cannot cross is described instead. */
export function encodeLoosely(values: unknown[], maxChars: number): string {
  const describe: Substitute = (value, uncopyable) =>
    uncopyable === undefined ? undefined : (asJson(value, uncopyable) ?? { instead: `[${uncopyable}]` });
  const maxEncodedChars = maxChars * 16 + 4096;
  let items = "";
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    let text: string;
    try {
      const shown = typeof value === "string" ? apply(slice, value, [0, maxChars + 1]) : value;
      const givesUpSooner = hasOverflowed && typeof value !== "string";
      text = encode(shown, "value", describe, givesUpSooner ? maxChars + 4096 : maxEncodedChars);
    } catch (error) {
      hasOverflowed ||= isLimit(error);
      text = isLimit(error) ? encodeStart(value, describe, maxEncodedChars) : '"[unreadable]"';
    }
    items += i === 0 ? text : `\n${text}`;
    if (items.length > maxEncodedChars) break;
  }
  return items;
}

export function log(...values: unknown[]): void {
  if (logRoom < 0) return;
  // The host cuts the log exactly. This bound only spares it a flood.
  const text = encodeLoosely(values, maxLogChars);
  send(Op.Log, 0, text);
  logRoom -= text.length > 16 ? text.length / 16 : 1;
  if (logRoom < 0) send(Op.LogFull, 0, "");
}

export function native(name: string, ...args: unknown[]): unknown {
  const answer = parse(send(Op.Native, 0, `${name}\n${stringify(args)}`) as string);
  if (answer.length > 1) throw makeError(answer[0], answer[1]);
  return answer.length === 0 ? undefined : answer[0];
}
