// What an approver is shown is stored as text, and the call then runs with exactly that.
import type { Limits } from "../code-mode/limits";
import { define } from "../wire/builtins";
import { CodecError, decode, encode } from "../wire/codec";

type Fields = Record<string, unknown>;

function isFieldHolder(value: unknown): value is Fields {
  return Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
}

/** Undefined if a part of `value` cannot be copied. */
function textOf(value: unknown, limits: Limits): string | undefined {
  try {
    return encode(value, "input", limits);
  } catch (error) {
    if (error instanceof CodecError && !error.overLimit) return undefined;
    throw error;
  }
}

/** What was sent, with the fields that the schema added. A list stays as sent: the schema may have reordered it. */
function withDefaults(sent: unknown, parsed: unknown, limits: Limits, seen: Set<unknown>): unknown {
  if (!isFieldHolder(sent) || Array.isArray(sent) || !isFieldHolder(parsed) || seen.has(sent)) return sent;
  seen.add(sent);
  const shown = new Map(Object.entries(sent));
  for (const [key, value] of Object.entries(parsed)) {
    if (shown.get(key) !== undefined) shown.set(key, withDefaults(shown.get(key), value, limits, seen));
    else if (textOf(value, limits) !== undefined) shown.set(key, value);
  }
  return Object.fromEntries(shown);
}

/** An input of which the schema made something that cannot be copied, such as a URL, is shown as it was sent. */
function shownOf(parsed: unknown, sent: unknown, limits: Limits): { value: unknown; text: string } {
  const text = textOf(parsed, limits);
  if (text !== undefined) return { value: parsed, text };
  const value = withDefaults(sent, parsed, limits, new Set());
  return { value, text: encode(value, "input", limits) };
}

export function freezeInput(parsed: unknown, sent: unknown, limits: Limits): string {
  return shownOf(parsed, sent, limits).text;
}

/** The input that runs is the one that was approved, even if a default such as a new id differs by now. */
export function thawInput(frozen: string, parsed: unknown, sent: unknown, limits: Limits): unknown {
  const seen = new Set<unknown>();

  /** A part that looks as it did is taken as the schema made it. Any other gets only its class from there. */
  function restore(approved: unknown, shown: unknown, made: unknown): unknown {
    if (seen.has(approved)) return approved;
    if (encode(approved, "input", limits) === encode(shown, "input", limits)) return made;
    if (!isFieldHolder(approved) || !isFieldHolder(shown) || !isFieldHolder(made)) return approved;
    seen.add(approved);
    for (const key of new Set([...Object.keys(shown), ...Object.keys(made)])) {
      if (!Object.hasOwn(made, key)) delete approved[key];
      else if (!Object.hasOwn(shown, key)) define(approved, key, made[key], true);
      else if (Object.hasOwn(approved, key)) approved[key] = restore(approved[key], shown[key], made[key]);
    }
    const sameKind = Array.isArray(made) === Array.isArray(approved);
    return sameKind ? Object.setPrototypeOf(approved, Object.getPrototypeOf(made)) : approved;
  }

  const shownNow = shownOf(parsed, sent, limits);
  return shownNow.text === frozen ? parsed : restore(decode(frozen), shownNow.value, parsed);
}
