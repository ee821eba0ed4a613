import { tagOf } from "../tools/values";

/** Past this, decimal digits take long to work out. */
const MAX_DECIMAL = 1n << 65_536n;

/** A run of values that need not all be read. */
export class Items {
  readonly count: number;
  readonly values: Iterable<unknown>;

  constructor(count: number, values: Iterable<unknown>) {
    this.count = count;
    this.values = values;
  }
}

export type Readable = null | boolean | number | string | Items | Record<string, unknown>;

/** One level of a value, in a form that JSON can hold. `JSON.stringify` would drop it, throw or give `{}`. */
export function readable(value: unknown): Readable {
  switch (typeof value) {
    case "string":
    case "boolean":
      return value;
    case "number":
      return Number.isFinite(value) ? value : String(value);
    case "bigint":
      return bigIntText(value);
    case "object":
      return value && readableObject(value);
    default:
      return `[${typeof value}]`;
  }
}

export function bigIntText(value: bigint): string {
  const size = value < 0n ? -value : value;
  return size < MAX_DECIMAL ? `${value}n` : `${value < 0n ? "-" : ""}0x${size.toString(16)}n`;
}

export function isPlainObject(value: object): value is Record<string, unknown> {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** An array that was used as a table, as in `by["paris"]` or `by[5001]`, is better shown by its keys. */
function readableArray(array: unknown[]): Readable {
  const { length } = array;
  const isWhole = length > 0 && array.findIndex((_, index) => !(index in array)) < 0;
  const keys = isWhole ? length : Object.keys(array).length;
  if (length === 0 ? keys === 0 : keys * 2 > length) return new Items(length, array);
  return { ...(array as object), ...(length > 0 && !(length - 1 in array) && { length }) };
}

function readableObject(value: object): Readable {
  if (Array.isArray(value)) return readableArray(value);
  if (isPlainObject(value) || value instanceof Items) return value;
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof RegExp || value instanceof URL || value instanceof URLSearchParams)
    return String(value);
  if (value instanceof Error) return readableError(value);

  const tag = tagOf(value);
  if (/^(?:Number|String|Boolean|BigInt)$/.test(tag)) return readable(value.valueOf());
  if (value instanceof Map || value instanceof Set) return { [tag]: new Items(value.size, value) };
  const elements = elementsOf(value);
  if (elements) return { [tag]: new Items(elements.length, elements) };
  return tag === "Object" ? { ...value } : `[${tag}]`;
}

function elementsOf(value: object): Uint8Array | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof DataView) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return ArrayBuffer.isView(value) ? (value as Uint8Array) : undefined;
}

function readableError(error: Error): Record<string, unknown> {
  const { stack: _stack, ...fields }: Partial<Error> = error;
  return {
    name: error.name,
    message: error.message,
    ...fields,
    ...(error.cause !== undefined && { cause: error.cause }),
    ...(Object.hasOwn(error, "errors") && { errors: (error as AggregateError).errors }),
  };
}
