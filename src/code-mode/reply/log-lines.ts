import { more } from "../../display/clip";
import { leastItemRoom } from "../../display/truncate";
import { LOG_CUT } from "../../run/log";

const MARKER_ROOM = 64;

/** Drops lines from the middle of a long log: the last ones hold the summary, or what led to the failure. */
export function logWithin(log: readonly string[], room: number): readonly string[] {
  // A longer line is cut to this length at worst.
  const longest = leastItemRoom(room);
  const lines = log.flatMap((line) => (line.length > longest ? withEarlierCut(line) : line));
  let left = room - MARKER_ROOM;
  let kept = 0;
  for (; kept < lines.length; kept++) {
    const line = lines.at(kept % 2 === 0 ? -1 - kept / 2 : (kept - 1) / 2) ?? "";
    left -= Math.min(JSON.stringify(line.slice(0, longest)).length, longest) + 1;
    if (left < 0 && kept > 0) break;
  }
  if (kept === lines.length) return lines;
  const head = lines.slice(0, Math.floor(kept / 2));
  const tail = lines.slice(-Math.ceil(kept / 2));
  const hidesCut = lines.slice(head.length, -tail.length).some((line) => line.endsWith(LOG_CUT));
  return [...head, `…[${hidesCut ? "over " : ""}${more(lines.length - kept, "line")}]`, ...tail];
}

/** A second cut would take the first one's mark, and its own count would pass for all that is missing. */
function withEarlierCut(line: string): string[] {
  const count = line.match(/(?<=…\[)\d+ more \w+(?=\])/g)?.at(-1);
  if (count === undefined && !line.endsWith(LOG_CUT)) return [line];
  return [line, `[the log had already cut ${count ?? "the rest"} from that line]`];
}
