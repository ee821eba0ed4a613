import { countKeys } from "./builtins";
import type { ValueLimits } from "./codec";
import { measurePlain } from "./plain";

/** The text of a `Rest` message: the field that holds the list, if any, and the value with the list's last items. */
export type Rest = [key: string | null, value: unknown];

const MIN_ITEMS = 64;
const MAX_FIELDS_SEARCHED = 16;
/** Of strings and keys. Other values count as `ITEM_CHARS` an item. */
const PORTION_CHARS = 12_000;
const ITEM_CHARS = 8;
/** The rest waits until all is checked, so that a value which is refused does not first fill the guest's memory. */
const MAX_UNCHECKED_CHARS = 2 ** 19;

const isLongList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length >= MIN_ITEMS;

/**
 * Sends most of a long list ahead, as JSON arrays, so that the guest parses one while the host writes the next.
 * The list is `value` or one of its fields. Gives the text of the `Rest`, and the length of all the texts.
 * Gives undefined if `value` has no such list or turns out not to be plain: it must then be encoded whole.
 */
export function sendPortions(
  value: unknown,
  limits: ValueLimits,
  send: (text: string) => void,
): { text: string; chars: number } | undefined {
  const key = isLongList(value) ? null : keyOfLongList(value);
  if (key === undefined) return undefined;
  const list = (key === null ? value : (value as Record<string, unknown>)[key]) as unknown[];
  const around = (items: unknown[]): unknown =>
    key === null ? items : { ...(value as object), [key]: items };
  const seen = new Set([value, list] as object[]);
  let room = measurePlain(around([]), limits.maxValueChars, limits.maxValueDepth, seen);
  const depth = limits.maxValueDepth - (key === null ? 1 : 2);
  let chars = 0;
  const held: string[] = [];
  let portion: unknown[] = [];
  let portionEnd = room - PORTION_CHARS;
  for (let i = 0; i < list.length && room >= 0; i++) {
    if (room < portionEnd) {
      const text = JSON.stringify(portion);
      chars += text.length;
      if (chars > limits.maxValueChars) return undefined;
      if (chars <= MAX_UNCHECKED_CHARS) send(text);
      else held.push(text);
      portion = [];
      portionEnd = room - PORTION_CHARS;
    }
    const item = list[i];
    portion.push(item);
    room = measurePlain(item, room, depth, seen);
    portionEnd += ITEM_CHARS;
  }
  // This finds named properties. It is slow, so it comes last, while the guest has work.
  if (room < 0 || countKeys(list) !== list.length) return undefined;
  const text = JSON.stringify([key, around(portion)] satisfies Rest);
  chars += text.length;
  if (chars > limits.maxValueChars) return undefined;
  for (const checked of held) send(checked);
  return { text, chars };
}

function keyOfLongList(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype)
    return undefined;
  let searched = 0;
  for (const key in value) {
    if (isLongList(value[key as never])) return key;
    if (++searched === MAX_FIELDS_SEARCHED) break;
  }
  return undefined;
}
