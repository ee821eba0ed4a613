import { getPrototypeOf, isArray, isDense, objectPrototype, privateSet, stringify } from "./builtins";

/**
 * The codec's fast path. It gives up at the first doubt, and leaves the explaining to the encoder.
 *
 * Takes the strings and keys of `value` from `room`, and gives what is left. That is below 0 if JSON does not
 * carry `value` exactly. `seen` holds the objects of a larger value that `value` is part of.
 */
export function measurePlain(
  value: unknown,
  room: number,
  depth: number,
  seen: Set<object> | undefined,
): number {
  if (typeof value === "string") return room - value.length;
  if (typeof value === "number") return value - value === 0 && (value !== 0 || 1 / value > 0) ? room : -1;
  if (typeof value !== "object") return typeof value === "boolean" ? room : -1;
  return value === null ? room : measureObject(value as Record<string, unknown>, room, depth, seen);
}

/** The outermost object is not noted as seen: a flat one then needs no set, and a cycle shows on its second lap. */
function measureObject(
  object: Record<string, unknown>,
  roomAtStart: number,
  depth: number,
  seenSoFar: Set<object> | undefined,
): number {
  let seen = seenSoFar;
  if (depth === 0 || typeof object.toJSON === "function" || seen?.has(object)) return -1;
  seen?.add(object);
  let room = roomAtStart;
  if (isArray(object)) {
    const { length } = object;
    room -= length;
    for (let i = 0; i < length && room >= 0; i++) {
      const item: unknown = object[i];
      if (typeof item === "object") seen ??= privateSet();
      room = measurePlain(item, room, depth - 1, seen);
    }
    return room >= 0 && isDense(object) ? room : -1;
  }
  const prototype: object | null = getPrototypeOf(object);
  if (prototype !== objectPrototype && prototype !== null) return -1;
  for (const key in object) {
    const field = object[key];
    room -= key.length;
    if (typeof field === "object") seen ??= privateSet();
    room = typeof field === "string" ? room - field.length : measurePlain(field, room, depth - 1, seen);
    if (room < 0) break;
  }
  return room;
}

/** Undefined unless JSON carries `value` exactly, and within the limits. */
export function encodePlain(value: unknown, maxChars: number, maxDepth: number): string | undefined {
  const text = measurePlain(value, maxChars, maxDepth, undefined) < 0 ? undefined : stringify(value);
  return text !== undefined && text.length <= maxChars ? text : undefined;
}
