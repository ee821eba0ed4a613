import { nodesLeadingTo } from "../schema/graph";
import { isOfKind, type Kind, type SchemaNode } from "../schema/node";
import { readSchema } from "../schema/read";
import type { JsonSchema } from "../types";
import { defaultsFor } from "./defaults";
import { withVerdicts } from "./memory";
import { rewriteChildren } from "./rewrite";
import { accepts } from "./validator";

const DAY: SchemaNode = { format: "date" };
/** Read as UTC, as in a program, whatever the host's zone. */
const ZONELESS_TIME = /(?<=^.{10}[T ])[\d:.]+$/i;
const DIGITS = /^-?\d+n?$/;

/** Each gives back a value that it cannot read, for validation to refuse. */
const READERS: { [K in Kind]?: (value: unknown) => unknown } = {
  Date: dateOf,
  Uint8Array: bytesOf,
  bigint: bigIntOf,
  // An OpenAPI tool takes a BigInt for an integer that a number cannot hold.
  integer: (value) =>
    typeof value === "string" && !Number.isSafeInteger(Number.parseInt(value, 10)) ? bigIntOf(value) : value,
  undefined: (value) => value ?? undefined,
};

/** Gives a function that turns JSON into the types that a schema asks for and JSON lacks. */
export function jsonReaderFor(schema: JsonSchema): (json: unknown) => unknown {
  const root = readSchema(schema);
  const relevant = nodesLeadingTo(root, ({ kinds = [] }) => kinds.some((kind) => kind in READERS));
  const fillers = new Map<SchemaNode, (value: unknown) => unknown>();
  const fits = (node: SchemaNode, value: unknown): boolean =>
    accepts(
      node,
      fillers.getOrInsertComputed(node, () => defaultsFor(node, "all") ?? ((same) => same))(value),
    );

  return (json) => {
    const results = new Map<SchemaNode, Map<unknown, unknown>>();

    /** Remembers results, or a recursive union would take exponential time. */
    const read = (node: SchemaNode, value: unknown): unknown => {
      if (!relevant.has(node)) return value;
      const known = results.getOrInsertComputed(node, () => new Map());
      return known.getOrInsertComputed(value, () => readAnew(node, value));
    };

    const readAnew = (node: SchemaNode, value: unknown): unknown => {
      let result = rewriteChildren(node, asOneOf(node.kinds ?? [], value), read);
      for (const part of node.allOf ?? []) result = read(part, result);
      for (const branches of [node.anyOf, node.oneOf]) if (branches) result = readBranch(branches, result);
      const consequence = node.if && (accepts(node.if, result) ? node.then : node.else);
      return consequence ? read(consequence, result) : result;
    };

    const readBranch = (branches: SchemaNode[], value: unknown): unknown => {
      if (!branches.some((branch) => relevant.has(branch))) return value;
      if (branches.some((branch) => fits(branch, value))) return value;
      const branch =
        branches.find((branch) => fits(branch, read(branch, value))) ??
        // So that the error is about the real fault, and not about a date being text.
        branches.find((branch) => read(branch, value) !== value);
      return branch ? read(branch, value) : value;
    };

    return withVerdicts((value) => read(root, value), json);
  };
}

function asOneOf(kinds: Kind[], value: unknown): unknown {
  if (kinds.some((kind) => isOfKind(value, kind))) return value;
  return kinds.reduce((result, kind) => (READERS[kind] ? READERS[kind](result) : result), value);
}

/** `Date` alone would also take "1" and the 30th of February. */
function dateOf(value: unknown): unknown {
  const isDate =
    typeof value === "string" && accepts(DAY, value.slice(0, 10)) && !Number.isNaN(Date.parse(value));
  return isDate ? new Date(value.replace(ZONELESS_TIME, "$&Z")) : value;
}

function bytesOf(value: unknown): unknown {
  try {
    return typeof value === "string" ? Uint8Array.fromBase64(value) : value;
  } catch {
    return value;
  }
}

/** Results show a BigInt as `"123n"`, so a model may send that back. */
function bigIntOf(value: unknown): unknown {
  if (typeof value === "string") return DIGITS.test(value) ? BigInt(value.replace("n", "")) : value;
  if (typeof value !== "number" || !Number.isInteger(value)) return value;
  if (Number.isSafeInteger(value)) return BigInt(value);
  throw new RangeError("An integer past 2^53 loses digits as a JSON number. Write its digits as a string.");
}
