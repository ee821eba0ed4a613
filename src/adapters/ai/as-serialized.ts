import { isObject, tagOf } from "../../tools/values";

/**
 * The SDK sends a result as JSON, so tools count on `toJSON` to leave out such fields as a password's hash.
 * Dates, bytes and other builtins stay as they are, and so does whatever holds no `toJSON`.
 */
export function asSerialized(value: unknown, seen = new Map<unknown, unknown>()): unknown {
  if (!isObject(value) || value instanceof Date || ArrayBuffer.isView(value)) return value;
  if (seen.has(value)) return seen.get(value);
  const shown = typeof value.toJSON === "function" ? value.toJSON() : value;
  seen.set(value, shown);
  if (!Array.isArray(shown) && tagOf(shown) !== "Object") return shown;
  const changed = Object.entries(shown).flatMap(([key, field]) => {
    const serialized = asSerialized(field, seen);
    return Object.is(serialized, field) ? [] : [[key, serialized]];
  });
  if (changed.length === 0) return shown;
  const copy = Object.assign(Array.isArray(shown) ? [...shown] : { ...shown }, Object.fromEntries(changed));
  seen.set(value, copy);
  return copy;
}
