import { isObject } from "../tools/values";
import { CodecError } from "../wire/codec";

/** A value that is written out takes about this many characters. */
const CHARS_PER_VALUE = 8;
/** A validator follows a cycle as far as its schema is deep. A recursive one soon overflows the stack. */
const SCHEMA_DEPTH = 7;

/**
 * Throws for arguments that are short as text, but would hold up the host once it goes through them:
 * `new Array(1e9)` and, with `countsRepeats`, a list that holds one long list many times.
 */
export function checkUnfolded(
  args: unknown,
  callee: string,
  maxValueChars: number,
  countsRepeats: boolean,
): void {
  const limit = Math.floor(maxValueChars / CHARS_PER_VALUE);
  const seen = new Set<object>();
  const holders: object[] = [];
  let count = 0;

  function spend(values: number, what: string, advice: string): void {
    count += values;
    if (count <= limit) return;
    const message = `${callee}: arguments have more than the limit of ${limit} ${what}. ${advice}`;
    throw new CodecError({ message, overLimit: true });
  }

  function visit(value: object): void {
    const isRepeat = seen.size === seen.add(value).size;
    if (isRepeat && (!countsRepeats || (holders.length >= SCHEMA_DEPTH && holders.includes(value)))) return;
    const members = membersOf(value);
    if (isRepeat)
      spend(
        members.reduce(withWeightOf, 0),
        "values in parts that they hold more than once",
        "Pass only what the tool needs.",
      );
    if (Array.isArray(value) && value.length > members.length)
      spend(value.length - members.length, "holes in arrays", "For a table by id, use an object.");
    holders.push(value);
    for (const member of members) if (isObject(member)) visit(member);
    holders.pop();
  }

  if (isObject(args)) visit(args);
}

function membersOf(value: object): unknown[] {
  if (value instanceof Map) return [...value.keys(), ...value.values()];
  if (value instanceof Set) return [...value];
  return ArrayBuffer.isView(value) || value instanceof String ? [] : Object.values(value);
}

function withWeightOf(sum: number, member: unknown): number {
  return sum + (typeof member === "string" ? Math.ceil((member.length + 1) / CHARS_PER_VALUE) : 1);
}
