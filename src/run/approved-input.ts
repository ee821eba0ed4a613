// What an approver is shown is stored as text, and the call then runs with exactly that.
import type { Limits } from "../code-mode/limits";
import { CodecError, decode, encode } from "../wire/codec";

type Fields = Record<string, unknown>;

function isFieldHolder(value: unknown): value is Fields {
  return Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
}

function canCross(value: unknown, limits: Limits): boolean {
  try {
    encode(value, "input", limits);
    return true;
  } catch (error) {
    if (error instanceof CodecError && !error.overLimit) return false;
    throw error;
  }
}

/** A part that the schema turned into something that cannot be copied, such as a URL, is shown as it was sent. */
function shownOf(parsed: unknown, sent: unknown, limits: Limits, seen: Set<unknown> = new Set()): unknown {
  if (canCross(parsed, limits)) return parsed;
  if (!isFieldHolder(parsed) || !isFieldHolder(sent) || seen.has(parsed)) return sent;
  seen.add(parsed);
  const opaque = Object.keys(parsed).filter((key) => !canCross(parsed[key], limits));
  if (opaque.length === 0 || !opaque.every((key) => Object.hasOwn(sent, key))) return sent;
  const shown = (Array.isArray(parsed) ? [...parsed] : { ...parsed }) as Fields;
  for (const key of opaque) shown[key] = shownOf(parsed[key], sent[key], limits, seen);
  return shown;
}

export function freezeInput(parsed: unknown, sent: unknown, limits: Limits): string {
  return encode(shownOf(parsed, sent, limits), "input", limits);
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
    for (const key of Object.keys(approved))
      if (Object.hasOwn(shown, key)) approved[key] = restore(approved[key], shown[key], made[key]);
    const sameKind = Array.isArray(made) === Array.isArray(approved);
    return sameKind ? Object.setPrototypeOf(approved, Object.getPrototypeOf(made)) : approved;
  }

  return restore(decode(frozen), shownOf(parsed, sent, limits), parsed);
}
