const MAX_DEPTH = 100;
/** Room for the parameters beside a body of the greatest size. */
const PARAMETER_BYTES = 2 ** 16;

/**
 * Copies a call's input as data that a request can carry: dates become text and undefined fields go.
 * It counts as it copies, since a small value that repeats its parts can unfold into a huge request.
 */
export function plainCopy(input: unknown, maxBytes: number, fromBigInt: (value: bigint) => unknown): unknown {
  const path: (string | number)[] = [];
  let bytes = 0;

  function copy(value: unknown): unknown {
    bytes += typeof value === "string" || value instanceof Uint8Array ? value.length : 1;
    if (bytes > maxBytes + PARAMETER_BYTES)
      throw new RangeError(`The input is over the limit of ${maxBytes} bytes. Send less.`);
    if (typeof value === "bigint") return fromBigInt(value);
    if (typeof value === "number" && !Number.isFinite(value)) throw refusal(`is ${value}`, "a finite number");
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Uint8Array) return new Uint8Array(value);
    if (value instanceof Date) {
      if (Number.isNaN(value.getTime())) throw refusal("is an invalid Date", "a valid one");
      return value.toISOString();
    }
    if (path.length >= MAX_DEPTH) {
      throw new RangeError(
        `${path[0]} contains itself, or is nested over ${MAX_DEPTH} deep. Pass plain data.`,
      );
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => copyAt(index, item));
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (kind !== "Object") throw refusal(`is of type ${kind}`, "a plain object, an array or a Uint8Array");
    const defined = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(defined.map(([key, item]) => [key, copyAt(key, item)]));
  }

  function copyAt(key: string | number, value: unknown): unknown {
    if (path.length > 0 && typeof key === "string") bytes += key.length;
    path.push(key);
    const copied = copy(value);
    path.pop();
    return copied;
  }

  function refusal(fault: string, instead: string): TypeError {
    return new TypeError(`${path.join(".") || "The input"} ${fault}, which cannot be sent. Pass ${instead}.`);
  }

  return copy(input);
}
