// Arguments can be short as text, yet hold up a host that goes through them: `new Array(1e9)`, or a list that
// holds one long list many times. This measures what they unfold to, in time that grows only with their text.
import { rewriteChildren } from "../tools/input/rewrite";
import { partsOf, type SchemaNode } from "../tools/schema/node";
import { readSchema } from "../tools/schema/read";
import { isSchemaTool, READS_REPEATS } from "../tools/tool";
import type { Tool } from "../tools/types";
import { isObject } from "../tools/values";
import { CodecError } from "../wire/codec";

/** What a hole or a repeated value counts as, beside its own text: a value costs more to check than to read. */
const VALUE_CHARS = 16;
/** Text and bytes are copied, which is quicker. */
const TEXT_SHARE = 1 / 8;
/** Stands for a reader that goes into every part. */
const EVERY_PART: SchemaNode = {};

type Member = [key: unknown, value: unknown, node: SchemaNode];

const TOO_MANY_HOLES = "An array has holes: for a table by id, use an object.";
const TOO_MANY_REPEATS = "They hold one part many times: pass only what the tool needs.";

/** How many characters `args` stand for beyond their text. Throws past `maxChars`. */
export function unfoldedChars(args: unknown[], tool: Tool, callee: string, maxChars: number): number {
  const holes = checked(holesIn(args) * VALUE_CHARS, maxChars, callee, TOO_MANY_HOLES);
  return checked(holes + repeatsFor(tool, args), maxChars, callee, TOO_MANY_REPEATS);
}

/** An approver is shown every repeat, whatever the tool itself reads. */
export function assertShowable(args: unknown[], callee: string, maxChars: number): void {
  checked(repeatsIn(args), maxChars, callee, TOO_MANY_REPEATS);
}

function checked(chars: number, maxChars: number, callee: string, fault: string): number {
  if (chars <= maxChars) return chars;
  const message = `${callee}: arguments unfold to more than the limit of ${maxChars} characters. ${fault}`;
  throw new CodecError({ message, overLimit: true });
}

function holesIn(root: object): number {
  let holes = 0;
  const parts = new Set([root]);
  for (const part of parts) {
    const members = membersOf(part);
    if (Array.isArray(part)) holes += Math.max(part.length - members.length, 0);
    for (const [, value] of members) if (isObject(value)) parts.add(value);
  }
  return holes;
}

function repeatsFor(tool: Tool, args: unknown[]): number {
  const reach: unknown = Reflect.get(tool, READS_REPEATS);
  if (reach === "all") return repeatsIn(args);
  return reach === "schema" && isSchemaTool(tool) ? repeatsIn(args[0], readSchema(tool.parameters)) : 0;
}

/** In characters, what reading `root` as far as a schema goes costs over reading each part once. */
function repeatsIn(root: unknown, rootNode = EVERY_PART): number {
  const sizes = new Map<SchemaNode, Map<object, number>>();
  let readOnce = 0;

  const sizeOf = (value: unknown, node: SchemaNode): number => {
    if (!isObject(value)) return 0;
    const known = sizes.getOrInsertComputed(node, () => new Map());
    return known.getOrInsertComputed(value, () => {
      // Ends a cycle.
      known.set(value, 0);
      let [own, inner] = [value instanceof ArrayBuffer ? value.byteLength * TEXT_SHARE : 0, 0];
      for (const [key, member, child] of membersUnder(node, value)) {
        own += VALUE_CHARS + (lengthOf(key) + lengthOf(member)) * TEXT_SHARE;
        inner += sizeOf(member, child);
      }
      readOnce += own;
      return partsOf(node).reduce((most, part) => Math.max(most, sizeOf(value, part)), own + inner);
    });
  };
  return Math.max(sizeOf(root, rootNode) - readOnce, 0);
}

function membersUnder(node: SchemaNode, value: object): Member[] {
  if (node === EVERY_PART || node.about?.collection) return membersOf(value);
  const members: Member[] = [];
  rewriteChildren(node, value, (child, held, key) => {
    members.push([key, held, child]);
    return held;
  });
  return members;
}

function membersOf(value: object): Member[] {
  const unnamed = (values: Iterable<unknown>) => Array.from(values, (one): Member => [0, one, EVERY_PART]);
  if (Array.isArray(value)) return unnamed(Object.values(value));
  if (value instanceof Map) return unnamed([...value.keys(), ...value.values()]);
  if (value instanceof Set) return unnamed(value);
  if (ArrayBuffer.isView(value)) return unnamed([value.buffer]);
  if (value instanceof String || value instanceof RegExp) return unnamed([String(value)]);
  return Object.getOwnPropertyNames(value).map((key) => [key, Reflect.get(value, key), EVERY_PART]);
}

function lengthOf(value: unknown): number {
  return typeof value === "string" ? value.length : typeof value === "bigint" ? value.toString(16).length : 0;
}
