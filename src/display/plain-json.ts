import { isList, isPlainObject } from "./readable";

/** Deeper than this may be a cycle, which the slow path sorts out. */
const MAX_PLAIN_DEPTH = 24;

/** The usual case: a value that `JSON.stringify` writes faithfully, in at most `maxChars`. */
export function plainJson(value: unknown, maxChars: number): string | undefined {
  if (roomAfter(value, maxChars, 0) < 0) return undefined;
  const json = JSON.stringify(value);
  return json.length <= maxChars ? json : undefined;
}

/** Negative if the value is not plain JSON, or is sure not to fit. */
function roomAfter(value: unknown, room: number, depth: number): number {
  if (typeof value === "string") return room - value.length - 2;
  if (typeof value !== "object") return typeof value === "boolean" || Number.isFinite(value) ? room - 1 : -1;
  if (value === null) return room - 4;
  if (depth > MAX_PLAIN_DEPTH) return -1;

  let left = room - 1;
  if (Array.isArray(value)) {
    if (!isList(value)) return -1;
    for (let i = 0; i < value.length && left >= 0; i++) left = roomAfter(value[i], left - 1, depth + 1);
    return left;
  }
  if (!isPlainObject(value)) return -1;
  for (const key in value) {
    left = roomAfter(value[key], left - key.length - 4, depth + 1);
    if (left < 0) break;
  }
  return left;
}
