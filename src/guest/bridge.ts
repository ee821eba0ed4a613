import type { Builtins } from "../wire/builtins";
import type { Decode } from "../wire/decoder";
import type { EncodeOptions, Encoder } from "../wire/encoder";
import type { GuestLimits, Op as Ops, Outlet } from "../wire/messages";
import type { Native } from "./module";

type Substitute = NonNullable<EncodeOptions["substitute"]>;

/** A context's only link to the outside. It lives in closures, out of a program's reach. */
export interface Bridge {
  send: Outlet;
  native: Native;
  decode: Decode;
  /** Throws an error that gives the path to what cannot cross. */
  encode(value: unknown, root: string, substitute?: Substitute, maxChars?: number): string;
  encodeArguments(args: unknown[], root: string): string;
  /** Lets an instance with no fields to copy, above all a URL, cross as what its `toJSON` gives. */
  asJson: Substitute;
  /** For reports: what cannot cross is described instead. */
  encodeLoosely(values: unknown[], maxChars: number): string;
  log(...values: unknown[]): void;
  /** Errors that stand for a limit. Kept apart from the errors, so that a program cannot forge one. */
  limitErrors: Map<unknown, true>;
}

/** The guest runs this function from its source text, so it refers to nothing outside itself. */
export function createBridge(
  builtins: Builtins,
  Op: typeof Ops,
  limits: GuestLimits,
  outlet: Outlet,
  { encodePlain, encodeOrRefuse }: Encoder,
  decode: Decode,
): Bridge {
  const { apply, makeError, stringify, slice } = builtins;
  const limitErrors = new builtins.types.Map<unknown, true>();
  let logRoom = limits.maxLogChars;

  const send: Outlet = (op, id, text) => {
    try {
      return outlet(op | 0, id | 0, text);
    } catch {
      // Whatever was thrown may belong to another realm, and must not reach the program.
      throw makeError("RangeError", "Maximum call stack size exceeded.");
    }
  };

  const encode: Bridge["encode"] = (value, root, substitute, maxChars = limits.maxValueChars) => {
    const text = encodeOrRefuse(value, { root, maxChars, maxDepth: limits.maxValueDepth, substitute });
    if (typeof text === "string") return text;
    const error = makeError(text.overLimit ? "LimitError" : "DataCloneError", text.message);
    if (text.overLimit) apply(builtins.mapSet, limitErrors, [error, true]);
    throw error;
  };

  const asJson: Substitute = (value, uncopyable) => {
    const toJSON = uncopyable && (value as { toJSON?: unknown }).toJSON;
    return typeof toJSON === "function" ? { instead: apply(toJSON as () => unknown, value, []) } : undefined;
  };

  function encodeArguments(args: unknown[], root: string): string {
    // The usual call has one plain argument. That spares the search for named properties on the list.
    const text =
      args.length === 1
        ? encodePlain(args[0], limits.maxValueChars - 2, limits.maxValueDepth - 1)
        : undefined;
    return text === undefined ? encode(args, root, asJson) : `[${text}]`;
  }

  const describe: Substitute = (value, uncopyable) =>
    uncopyable === undefined ? undefined : (asJson(value, uncopyable) ?? { instead: `[${uncopyable}]` });

  function encodeLoosely(values: unknown[], maxChars: number): string {
    let items = "";
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      let text: string;
      try {
        const shown = typeof value === "string" ? apply(slice, value, [0, maxChars + 1]) : value;
        text = encode(shown, "value", describe, maxChars * 16 + 4096);
      } catch (error) {
        text = stringify(
          `[${apply(builtins.mapGet, limitErrors, [error]) ? "too large to show" : "unreadable"}]`,
        );
      }
      items += i === 0 ? text : `\n${text}`;
      if (items.length > maxChars * 16 + 4096) break;
    }
    return items;
  }

  function log(...values: unknown[]): void {
    if (logRoom < 0) return;
    // The host cuts the log exactly. This bound only spares it a flood.
    const text = encodeLoosely(values, limits.maxLogChars);
    send(Op.Log, 0, text);
    logRoom -= 1 + text.length / 16;
    if (logRoom < 0) send(Op.LogFull, 0, "");
  }

  const native: Native = (name, ...args) => {
    const answer = builtins.parse(send(Op.Native, 0, `${name}\n${stringify(args)}`) as string);
    if (answer.length > 1) throw makeError(answer[0], answer[1]);
    return answer.length === 0 ? undefined : answer[0];
  };

  return { send, native, decode, encode, encodeArguments, asJson, encodeLoosely, log, limitErrors };
}
