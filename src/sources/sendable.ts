import { isDeepStrictEqual } from "node:util";
import { tagOf } from "../tools/values";

/** What a source can send. */
export interface Carrier {
  readonly maxBytes: number;
  /** The types that it has a way to write, beyond JSON's own, a Date and a URL. */
  readonly extraTypes: readonly ("BigInt" | "Uint8Array")[];
}

/** As deep as a program's values go by default, and well within the stack of whatever writes them. */
const MAX_DEPTH = 512;
/** Writing decimal digits takes quadratic time. */
const MAX_INTEGER_BITS = 16_384;
/** Room for the other fields beside a body of the greatest size. */
const SPARE_BYTES = 2 ** 16;

const INSTEAD = new Map([
  ["Map", "an object: Object.fromEntries(map)"],
  ["Set", "an array: [...set]"],
  ["BigInt", "a number, or its digits as a string"],
  ["Uint8Array", "text, such as base64, or an array: [...bytes]"],
  ["Error", "its message"],
  ["RegExp", "its source"],
]);

/**
 * Throws for a part of the input that `JSON.stringify` would lose or fail on. It copies nothing.
 * It counts as it goes, since a small value that repeats its parts can unfold into a huge request.
 */
export function checkSendable(input: unknown, { maxBytes, extraTypes }: Carrier): void {
  const path: (string | number)[] = [];
  const holders: object[] = [];
  let room = maxBytes + SPARE_BYTES;

  function check(value: unknown, depth: number): void {
    spend(typeof value === "string" ? value.length + 1 : 1);
    if (typeof value === "string" || typeof value === "boolean" || value === null || value === undefined)
      return;
    if (typeof value === "number") {
      if (!Number.isFinite(value)) throw refusal(depth, `is ${value}`, "a finite number, or null");
    } else if (Array.isArray(value)) {
      enter(value, depth);
      for (let index = 0; index < value.length; index++) {
        path[depth] = index;
        check(value[index], depth + 1);
      }
      const named = namedFieldOf(value);
      if (named !== undefined) {
        const fault = `is an array with the field ${named}`;
        throw refusal(depth, fault, "only its items, as [...array], or an object that holds both");
      }
    } else if (tagOf(value) === "Object") {
      const fields = value as Record<string, unknown>;
      enter(fields, depth);
      for (const key in fields) {
        const field = fields[key];
        if (field === undefined || !Object.hasOwn(fields, key)) continue;
        room -= key.length;
        path[depth] = key;
        check(field, depth + 1);
      }
    } else checkOther(value, depth);
  }

  function checkOther(value: unknown, depth: number): void {
    if (value instanceof Date) {
      if (Number.isNaN(value.getTime())) throw refusal(depth, "is an invalid Date", "a valid one");
    } else if (!(value instanceof URL)) {
      const type = tagOf(value);
      if (!extraTypes.some((extra) => extra === type)) {
        throw refusal(depth, `is of type ${type}`, INSTEAD.get(type) ?? "a plain object, an array or text");
      }
      if (value instanceof Uint8Array) spend(value.length);
      if (typeof value === "bigint" && BigInt.asIntN(MAX_INTEGER_BITS, value) !== value)
        throw refusal(depth, `has over ${MAX_INTEGER_BITS} bits`, "it as text");
    }
  }

  function enter(holder: object, depth: number): void {
    for (let level = 0; level < depth; level++) {
      if (holders[level] === holder) throw refusal(depth, "contains itself", "a copy without the cycle");
    }
    if (depth >= MAX_DEPTH) throw refusal(1, `is nested over ${MAX_DEPTH} deep`, "flatter data");
    holders[depth] = holder;
  }

  function spend(bytes: number): void {
    room -= bytes;
    if (room < 0) throw new RangeError(`The input is over the limit of ${maxBytes} bytes. Send less.`);
  }

  function refusal(depth: number, fault: string, instead: string): TypeError {
    const place = path.slice(0, depth).join(".") || "The input";
    return new TypeError(`${place} ${fault}, which cannot be sent. Pass ${instead}.`);
  }

  check(input, 0);
}

/** The fields that `match` puts on its result are not the program's data. */
function namedFieldOf(array: unknown[]): string | undefined {
  if ("index" in array && "input" in array) return undefined;
  // Listing a long array's keys makes a string of each index, which is far slower.
  if (array.length > 16 && isDeepStrictEqual(array, array.slice())) return undefined;
  const last = Object.keys(array).at(-1);
  return last && /\D/.test(last) ? last : undefined;
}
