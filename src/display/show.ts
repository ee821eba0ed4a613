import { encodePlain } from "../wire/plain";
import { Sketcher } from "./sketch";
import { MIN_ROOM, truncate } from "./truncate";

/** Deeper than this may be a cycle, which the slow path sorts out. */
const MAX_PLAIN_DEPTH = 24;

/** The usual case: a value that `JSON.stringify` writes faithfully, in at most `maxChars`. */
export function plainJson(value: unknown, maxChars: number): string | undefined {
  return encodePlain(value, maxChars, MAX_PLAIN_DEPTH);
}

/** One value as readable JSON, cut by structure. */
export function showValue(value: unknown, maxChars: number): string {
  const room = Math.max(maxChars, MIN_ROOM);
  return plainJson(value, room) ?? truncate(new Sketcher(room).sketch(value), room);
}
