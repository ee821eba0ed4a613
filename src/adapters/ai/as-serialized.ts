import { DEFAULT_LIMITS } from "../../code-mode/limits";
import { ToolImage } from "../../tools/image";
import { isObject, tagOf } from "../../tools/values";
import { define } from "../../wire/builtins";
import { measurePlain } from "../../wire/plain";

/**
 * The SDK sends a result as JSON, so tools count on `toJSON` to leave out such fields as a password's hash.
 * Dates, bytes and other builtins stay what they are.
 */
export function asSerialized(result: unknown): unknown {
  const copies = new Map<unknown, unknown>();

  function copyOf(value: unknown): unknown {
    if (!isObject(value) || value instanceof Date || value instanceof ToolImage || ArrayBuffer.isView(value))
      return value;
    if (copies.has(value)) return copies.get(value);
    const shown = typeof value.toJSON === "function" ? value.toJSON() : value;
    const copy = emptyLike(shown);
    copies.set(value, copy ?? shown);
    if (copy instanceof Map) for (const [key, item] of shown) copy.set(copyOf(key), copyOf(item));
    else if (copy instanceof Set) for (const item of shown) copy.add(copyOf(item));
    else if (copy) for (const [key, field] of Object.entries(shown)) define(copy, key, copyOf(field), true);
    return copy ?? shown;
  }

  const isPlain = measurePlain(result, Infinity, DEFAULT_LIMITS.maxValueDepth, undefined) >= 0;
  return isPlain ? result : copyOf(result);
}

/** Undefined for what has no parts to copy. An instance with only private state is left for the codec to refuse. */
function emptyLike(value: unknown): object | undefined {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  return tagOf(value) === "Object" && Object.keys(value as object).length > 0 ? {} : undefined;
}
