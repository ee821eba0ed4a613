// Quicker ways for a tool's result to reach the guest than as one encoded text.
import type { Fields } from "../tools/values";
import { isDense } from "../wire/builtins";
import { CodecError, type ValueLimits } from "../wire/codec";
import { overSize } from "../wire/encoder";
import { Op, type Rest } from "../wire/messages";
import { measurePlain } from "../wire/plain";

/** The message that ends a result. */
export interface Shortcut {
  op: number;
  text: string;
}

/** JSON writes a character as six at most. */
const MAX_ESCAPE_CHARS = 6;
const MIN_ITEMS = 64;
const MAX_FIELDS_SEARCHED = 32;
/** Of strings and keys. Other values count as `ITEM_CHARS` an item. */
const MAX_PORTION_CHARS = 12_000;
const MIN_PORTION_CHARS = 1500;
/** A list that would fit in a few of the longest portions is still cut into this many. */
const FEWEST_PORTIONS = 5;
const ITEM_CHARS = 8;
/** Later portions wait until all is checked, so that a value which is refused does not first fill the guest's memory. */
const MAX_UNCHECKED_CHARS = 2 ** 19;

/** Undefined if `value` must be encoded whole, even though portions of it may have been sent. Throws as `encode` does. */
export function takeShortcut(
  value: unknown,
  root: string,
  limits: ValueLimits,
  sendPortion: (text: string) => void,
): Shortcut | undefined {
  if (typeof value !== "string") return sendPortions(value, root, limits, sendPortion);
  const fits = (value.length + 1) * MAX_ESCAPE_CHARS <= limits.maxValueChars;
  return fits && value.isWellFormed() ? { op: Op.Text, text: value } : undefined;
}

/**
 * Sends most of a long list of plain data ahead, as JSON arrays, so that the guest parses one while the host
 * writes the next. The list is `value`, or lies in its first few fields.
 */
function sendPortions(
  value: unknown,
  root: string,
  limits: ValueLimits,
  send: (text: string) => void,
): Shortcut | undefined {
  const path = pathToLongList(value, { fields: MAX_FIELDS_SEARCHED });
  if (path === undefined) return undefined;
  const holders = [value as Fields];
  for (const key of path) holders.push(holders.at(-1)?.[key] as Fields);
  const list = holders.at(-1) as unknown as unknown[];
  const around = (items: unknown): unknown =>
    path.reduceRight((inner, key, level) => ({ ...holders[level], [key]: inner }), items);
  const seen = new Set<object>(holders);
  let room = measurePlain(around([]), limits.maxValueChars, limits.maxValueDepth, seen);
  const depth = limits.maxValueDepth - holders.length;
  let chars = 0;
  let seams = 0;
  const held: string[] = [];
  let portion: unknown[] = [];
  let roomBefore = room;
  for (let i = 0; i < list.length && room >= 0; i++) {
    const size = roomBefore - room + portion.length * ITEM_CHARS;
    if (size > (portion.length * FEWEST_PORTIONS < list.length ? MAX_PORTION_CHARS : MIN_PORTION_CHARS)) {
      const text = JSON.stringify(portion);
      chars += text.length;
      // Without the seams, which the whole would not have.
      if (chars - ++seams > limits.maxValueChars) throw new CodecError(overSize(root, limits.maxValueChars));
      if (chars <= MAX_UNCHECKED_CHARS) send(text);
      else held.push(text);
      portion = [];
      roomBefore = room;
    }
    const item = list[i];
    portion.push(item);
    room = measurePlain(item, room, depth, seen);
  }
  // This finds named properties. It is slow, so it comes last, while the guest has work.
  if (room < 0 || !isDense(list)) return undefined;
  const text = JSON.stringify([path, around(portion)] satisfies Rest);
  chars += text.length;
  if (chars > limits.maxValueChars) return undefined;
  for (const checked of held) send(checked);
  return { op: Op.Rest, text };
}

function pathToLongList(value: unknown, budget: { fields: number }): string[] | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (Array.isArray(value)) return value.length >= MIN_ITEMS ? [] : undefined;
  if (Object.getPrototypeOf(value) !== Object.prototype) return undefined;
  for (const key in value) {
    if (budget.fields-- <= 0) break;
    // A getter might give something else the next time.
    const path = pathToLongList(Object.getOwnPropertyDescriptor(value, key)?.value, budget);
    if (path) return [key, ...path];
  }
  return undefined;
}
