// What an approver is shown is stored as text, and the call then runs with exactly that.

import type { Limits } from "../code-mode/limits";
import { type Fields, tagOf } from "../tools/values";
import { define } from "../wire/builtins";
import { CodecError, decode, encode } from "../wire/codec";
import type { Substitute } from "../wire/encoder";
import { ApprovalError } from "./approvals";

function isFieldHolder(value: unknown): value is Fields {
  return Array.isArray(value) || tagOf(value) === "Object";
}

/** Only a URL's text is known to say all that it holds. Another class's `toJSON` may hide a part. */
const asAddress: Substitute = (value) => (value instanceof URL ? { instead: value.href } : undefined);

function write(value: unknown, limits: Limits): string {
  // Written again, so that it has the same text as its copy has.
  return encode(decode(encode(value, "input", limits, asAddress)), "input", limits);
}

/** Undefined if a part of `value` cannot be shown. */
function textOf(value: unknown, limits: Limits): string | undefined {
  try {
    return write(value, limits);
  } catch (error) {
    if (error instanceof CodecError && !error.overLimit) return undefined;
    throw error;
  }
}

/**
 * What the schema made, but as it was sent where that cannot be shown, such as a function. A list with such an item
 * is all as it was sent: the schema may have reordered it.
 */
function copyableOf(parsed: unknown, sent: unknown, limits: Limits, seen: Set<unknown>): unknown {
  if (!isFieldHolder(parsed) || Array.isArray(parsed) || Array.isArray(sent) || seen.has(parsed)) return sent;
  if (sent !== undefined && !isFieldHolder(sent)) return sent;
  seen.add(parsed);
  const given = new Map(Object.entries(sent ?? {}));
  const uncopyable = Object.keys(parsed).filter((key) => textOf(parsed[key], limits) === undefined);
  // A field that the schema dropped stays, since it may have gone into what cannot be shown.
  const shown = new Map([...given, ...Object.entries(parsed)]);
  for (const key of uncopyable) {
    const part = copyableOf(parsed[key], given.get(key), limits, seen);
    if (part === undefined) shown.delete(key);
    else shown.set(key, part);
  }
  return shown.size > 0 ? Object.fromEntries(shown) : sent;
}

function shownOf(parsed: unknown, sent: unknown, limits: Limits): { value: unknown; text: string } {
  const text = textOf(parsed, limits);
  if (text !== undefined) return { value: parsed, text };
  const value = copyableOf(parsed, sent, limits, new Set());
  return { value, text: write(value, limits) };
}

function addressesIn(value: unknown, limits: Limits): string {
  const addresses: string[] = [];
  encode(value, "input", limits, (part, uncopyable) => {
    if (part instanceof URL) addresses.push(part.href);
    return uncopyable === undefined ? undefined : { instead: null };
  });
  return JSON.stringify(addresses.sort());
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
    if (write(approved, limits) === write(shown, limits)) return made;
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
  if (shownNow.text === frozen) return parsed;
  const input = restore(decode(frozen), shownNow.value, parsed);
  // A URL that has changed is left as text, which the handler does not expect.
  if (addressesIn(input, limits) === addressesIn(parsed, limits)) return input;
  throw new ApprovalError(
    "The call did not run: its schema now makes another input than the one that was approved.",
  );
}
