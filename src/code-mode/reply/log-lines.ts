import { more } from "../../display/clip";
import { leastItemRoom } from "../../display/truncate";

const MARKER_ROOM = 64;

/** Drops lines from the middle of a long log: the last ones hold the summary, or what led to the failure. */
export function logWithin(lines: readonly string[], room: number): readonly string[] {
  // A longer line is cut to this length at worst.
  const longest = leastItemRoom(room);
  let left = room - MARKER_ROOM;
  let kept = 0;
  for (; kept < lines.length; kept++) {
    const line = lines.at(kept % 2 === 0 ? -1 - kept / 2 : (kept - 1) / 2) ?? "";
    left -= Math.min(JSON.stringify(line.slice(0, longest)).length, longest) + 1;
    if (left < 0 && kept > 0) break;
  }
  if (kept === lines.length) return lines;
  const head = lines.slice(0, Math.floor(kept / 2));
  return [...head, `…[${more(lines.length - kept, "line")}]`, ...lines.slice(-Math.ceil(kept / 2))];
}
