import { plainJson } from "./plain-json";
import { Sketcher } from "./sketch";
import { MIN_ROOM, truncate } from "./truncate";

/** One value as readable JSON, cut by structure. */
export function showValue(value: unknown, maxChars: number): string {
  const room = Math.max(maxChars, MIN_ROOM);
  return plainJson(value, room) ?? truncate(new Sketcher(room).sketch(value), room);
}
