import { more, startOf } from "./clip";
import { isSmall, MAX_DEPTH, MIN_ITEM, type Part, type Sketch } from "./sketch";

/** In characters: room for any number, and for any marker on its own. */
export const MIN_ROOM = 48;
/** A long list shows about this many large items, each cut, rather than one or two whole. */
const LARGE_ITEMS = 20;
/** An object with more fields than this is taken for a table, and cut like a list. */
const MAX_NAMED_FIELDS = 60;

/** Valid JSON of at most `room` characters, which must be `MIN_ROOM` or the whole size. Every cut is marked. */
export function truncate(sketch: Sketch, room: number, depth = 0): string {
  if (sketch.json !== undefined && sketch.size <= room) return sketch.json;
  if (sketch.kind === "string") return truncateString(sketch.text, room);

  const kept = depth > MAX_DEPTH ? [] : partsToKeep(sketch, room);
  if (kept.length === 0) return `"…[${more(sketch.count, nounOf(sketch))}]"`;
  const marker = markerOf(sketch, sketch.count - kept.length);
  const punctuation = kept.reduce((sum, { label }) => sum + label.length + 1, 1 + marker.length);

  // The smallest go first, so that what they leave of an equal share passes to the larger.
  const texts = new Map<Part, string>();
  let left = room - punctuation;
  for (const part of kept.toSorted((a, b) => a.value.size - b.value.size)) {
    const text = truncate(part.value, Math.floor(left / (kept.length - texts.size)), depth + 1);
    texts.set(part, text);
    left -= text.length;
  }
  let inside = "";
  for (const part of kept) inside += (inside && ",") + part.label + texts.get(part);
  return sketch.kind === "list" ? `[${inside}${marker}]` : `{${inside}${marker}}`;
}

export function leastItemRoom(listRoom: number): number {
  return Math.max(MIN_ITEM, Math.floor(listRoom / (LARGE_ITEMS + 1)));
}

function truncateString(text: string, room: number): string {
  const cutAt = (length: number) => {
    const start = startOf(text, length);
    return JSON.stringify(`${start}…[${more(text.length - start.length, "character")}]`);
  };
  // An escape makes one character up to six, so each try gives up a sixth of the excess.
  let length = Math.min(text.length - 1, room - cutAt(0).length);
  let json = cutAt(length);
  while (json.length > room) {
    length = Math.max(0, length - Math.ceil((json.length - room) / 6));
    json = cutAt(length);
  }
  return json;
}

function partsToKeep(sketch: Sketch, room: number): readonly Part[] {
  const { kind, parts, count } = sketch;
  const named = kind === "record" && count <= MAX_NAMED_FIELDS;
  const wanted = named ? MIN_ROOM : leastItemRoom(room);
  let left = room - 1 - markerOf(sketch, count).length;
  const least = Math.max(MIN_ROOM, Math.min(wanted, left - 1));
  const cost = ({ label, value }: Part) => label.length + Math.min(value.size, least) + 1;
  if (parts.length === count && parts.reduce((sum, part) => sum + cost(part), 1) <= room) return parts;

  const kept = new Set<Part>();
  const preferred = kind === "list" ? parts : parts.toSorted((a, b) => rankOf(a) - rankOf(b));
  for (const part of preferred) {
    if (cost(part) <= left) {
      left -= cost(part);
      kept.add(part);
    } else if (kind === "list") break;
  }
  return parts.filter((part) => kept.has(part));
}

function rankOf(part: Part): number {
  if (!isSmall(part)) return 2;
  return part.value.count > 0 ? 1 : 0;
}

/** With its leading comma. */
function markerOf(sketch: Sketch, missing: number): string {
  if (missing === 0) return "";
  const text = more(missing, nounOf(sketch));
  return sketch.kind === "list" ? `,"…[${text}]"` : `,"…[${text}]":"…"`;
}

function nounOf({ kind }: Sketch): string {
  return kind === "list" ? "item" : "key";
}
