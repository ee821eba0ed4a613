import type { SchemaObject } from "ajv";
import {
  hasOnly,
  isOfKind,
  LIST_KEYWORDS,
  type SchemaNode,
  SINGLE_KEYWORDS,
  withoutAliases,
} from "../schema/node";
import { type Accepts, extraTestsOf, type Test } from "./tests";

/** Where one of ajv's errors comes from. */
export interface Origin {
  readonly node: SchemaNode;
  /** The node was checked by a validator of its own, which has the details. */
  readonly isLink: boolean;
  /** It was only tried, as the branches of a union are. */
  readonly isTrial: boolean;
}

export interface Translation {
  readonly schema: SchemaObject;
  readonly origins: Map<unknown, Origin>;
}

const ON_THE_SAME_VALUE = new Set(["allOf", "anyOf", "oneOf", "if", "then", "else", "dependentSchemas"]);
const TRIALS = new Set(["anyOf", "oneOf", "contains", "propertyNames"]);
/** Bounds the code for one `unevaluatedProperties`, should its combinators fan out. */
const MAX_MERGED_NODES = 2000;

/**
 * Writes one level of a node for ajv. Subschemas with subschemas of their own become calls of `accepts`,
 * so that a huge or recursive schema is compiled only as far as values reach into it.
 */
export function ajvSchemaOf(root: SchemaNode, accepts: Accepts): Translation {
  const origins = new Map<unknown, Origin>();
  // ajv can only tell what was evaluated by subschemas that it sees.
  let mergeable = root.unevaluatedProperties || root.unevaluatedItems ? MAX_MERGED_NODES : 0;

  const write = (node: SchemaNode, isTrial: boolean): SchemaObject => {
    const child = (keyword: string, alias: SchemaNode): SchemaObject | boolean => {
      const target = withoutAliases(alias);
      const isTried = isTrial || TRIALS.has(keyword);
      if (hasOnly(target)) return true;
      if (isLeaf(target) || (ON_THE_SAME_VALUE.has(keyword) && mergeable-- > 0))
        return write(target, isTried);
      const link = { passes: (value: unknown) => accepts(target, value), givesUp: true };
      origins.set(link, { node: target, isLink: true, isTrial: isTried });
      return link;
    };
    const schema = { ...assertionsOf(node), ...applicatorsOf(node, child), givesUp: true };
    origins.set(schema, { node, isLink: false, isTrial });
    return schema;
  };
  return { schema: write(root, false), origins };
}

function isLeaf(node: SchemaNode): boolean {
  return hasOnly(node, "kinds", "values", "bounds", "pattern", "format", "decode");
}

function assertionsOf(node: SchemaNode): SchemaObject {
  const schema: SchemaObject = { enum: node.values, required: node.required };
  for (const [keyword, bound] of Object.entries(node.bounds ?? {})) {
    const isExtra = keyword === "multipleOf" || keyword === "minProperties" || keyword.endsWith("Length");
    if (!isExtra && (node.contains || !keyword.endsWith("Contains"))) schema[keyword] = Number(bound);
  }
  if (node.dependentRequired) schema.dependentRequired = Object.fromEntries(node.dependentRequired);
  const { kinds } = node;
  const tests = extraTestsOf(node);
  // ajv's own `type` knows only JSON, and takes a Date or a Map for an object.
  if (kinds) tests.unshift((value) => kinds.some((kind) => isOfKind(value, kind)));
  const passesAll: Test = (value) => tests.every((test) => test(value));
  schema.passes = tests.length > 1 ? passesAll : tests[0];
  return schema;
}

function applicatorsOf(
  node: SchemaNode,
  child: (keyword: string, node: SchemaNode) => unknown,
): SchemaObject {
  const schema: SchemaObject = {};
  for (const keyword of SINGLE_KEYWORDS) {
    const target = node[keyword];
    // As `false`, ajv names the key or the count that is too much.
    const isClosed = target?.kinds?.length === 0 && /^(additional|unevaluated)/.test(keyword);
    if (target) schema[keyword] = isClosed ? false : child(keyword, target);
  }
  for (const keyword of LIST_KEYWORDS) {
    if (node[keyword]?.length) schema[keyword] = node[keyword].map((target) => child(keyword, target));
  }
  for (const keyword of ["properties", "dependentSchemas"] as const) {
    const entries = Array.from(node[keyword] ?? [], ([key, target]) => [key, child(keyword, target)]);
    if (entries.length > 0) schema[keyword] = Object.fromEntries(entries);
  }
  const patterns = Array.from(node.patternProperties ?? [], ([{ source }, target]) => [
    source,
    child("", target),
  ]);
  // ajv skips a property of this name.
  const proto = node.properties?.get("__proto__");
  if (proto) patterns.push(["^__proto__$", child("", proto)]);
  if (patterns.length > 0) schema.patternProperties = Object.fromEntries(patterns);
  return schema;
}
