import { tagOf } from "../values";

/** JSON Schema's types, and the JavaScript ones that TypeBox adds. */
export const KINDS = [
  "string",
  "integer",
  "number",
  "boolean",
  "object",
  "array",
  "null",
  "bigint",
  "undefined",
  "Date",
  "Uint8Array",
] as const;
export type Kind = (typeof KINDS)[number];

export const RANGE_KEYWORDS = [
  "minimum",
  "exclusiveMinimum",
  "maximum",
  "exclusiveMaximum",
  "multipleOf",
] as const;
export const COUNT_KEYWORDS = [
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minContains",
  "maxContains",
  "minProperties",
  "maxProperties",
] as const;
export type Bounds = { [K in (typeof RANGE_KEYWORDS)[number]]?: number | bigint } & {
  [K in (typeof COUNT_KEYWORDS)[number]]?: number;
};

export const SINGLE_KEYWORDS = [
  "items",
  "contains",
  "additionalProperties",
  "propertyNames",
  "unevaluatedItems",
  "unevaluatedProperties",
  "not",
  "if",
  "then",
  "else",
] as const;
export const LIST_KEYWORDS = ["prefixItems", "allOf", "anyOf", "oneOf"] as const;

type Subschemas = { [K in (typeof SINGLE_KEYWORDS)[number]]?: SchemaNode } & {
  [K in (typeof LIST_KEYWORDS)[number]]?: SchemaNode[];
};

/**
 * A schema of any dialect in the terms of 2020-12, less whatever was malformed. A `$ref` is a member of
 * `allOf`, so nodes form a graph. Every cycle in it passes through a property or an item.
 */
export interface SchemaNode extends Subschemas {
  kinds?: Kind[];
  /** `enum` or `const`. */
  values?: unknown[];
  /** For a Date the range is of its time, and for a Uint8Array of its length. */
  bounds?: Bounds;
  pattern?: RegExp;
  format?: string;
  uniqueItems?: boolean;
  required?: string[];
  dependentRequired?: Map<string, string[]>;
  properties?: Map<string, SchemaNode>;
  patternProperties?: Map<RegExp, SchemaNode>;
  dependentSchemas?: Map<string, SchemaNode>;
  /** The user's own checks, given through TypeBox. */
  refinements?: Refinement[];
  decode?: (value: unknown) => unknown;
  /** What the schema says without testing it. */
  about?: About;
}

export interface Refinement {
  check(value: unknown): boolean;
  error(value: unknown): string;
}

export interface About {
  /** The key in `$defs`, or the `$id`. */
  name?: string;
  title?: string | undefined;
  description?: string | undefined;
  default?: unknown;
  example?: unknown;
  deprecated?: boolean;
  readOnly?: boolean;
  /** An `enum` that no value of the schema's type could meet. */
  suggestions?: unknown[];
  collection?: Collection | undefined;
  /** Accepts more than it should, because it or its pattern could not be read. */
  broken?: boolean;
}

/** A symbol, so that it is not in the JSON Schema that a provider is sent. */
export const COLLECTION = Symbol("collection");

/** Marks a result that may be `undefined`, which JSON Schema cannot say. */
export const OR_UNDEFINED = Symbol("or undefined");

/** A Set or a Map, which the schema's library validates. */
export interface Collection {
  readonly name: string;
  /** A whole schema for each type argument. */
  readonly members: readonly RawSchema[];
}

export type RawSchema = Record<string, unknown>;

export const ANYTHING: SchemaNode = {};
export const NOTHING: SchemaNode = { kinds: [] };
export const BROKEN: SchemaNode = { about: { broken: true } };

/** A node that names no kind allows them all. */
export function allowsKindOf({ kinds }: SchemaNode, value: unknown): boolean {
  return kinds?.some((kind) => isOfKind(value, kind)) ?? true;
}

export function isOfKind(value: unknown, kind: Kind): boolean {
  switch (kind) {
    case "integer":
      return Number.isInteger(value);
    case "number":
      return Number.isFinite(value);
    case "null":
      return value === null;
    case "array":
      return Array.isArray(value);
    case "object":
      // A Map or a Date would pass for an object with no properties.
      return tagOf(value) === "Object";
    case "Date":
      return value instanceof Date && !Number.isNaN(value.getTime());
    case "Uint8Array":
      return value instanceof Uint8Array;
    default:
      return typeof value === kind;
  }
}

/** Whether the node tests nothing but the given keywords. */
export function hasOnly(node: SchemaNode, ...keywords: (keyof SchemaNode)[]): boolean {
  for (const key in node) if (key !== "about" && !keywords.includes(key as keyof SchemaNode)) return false;
  return true;
}

/** What a node stands for, if it is no more than a `$ref`. */
function aliasOf(node: SchemaNode): SchemaNode | undefined {
  return node.allOf?.length === 1 && hasOnly(node, "allOf") ? node.allOf[0] : undefined;
}

export function withoutAliases(node: SchemaNode): SchemaNode {
  const target = aliasOf(node);
  return target ? withoutAliases(target) : node;
}

export function defaultOf(node: SchemaNode): unknown {
  if (node.about?.default !== undefined) return node.about.default;
  const source = node.allOf?.[0] ?? besideNull(node.anyOf ?? node.oneOf);
  return source && defaultOf(source);
}

/** The `T` of `T | null`. */
function besideNull(branches: readonly SchemaNode[] | undefined): SchemaNode | undefined {
  const others = branches?.length === 2 ? branches.filter(({ kinds }) => kinds?.join() !== "null") : [];
  return others.length === 1 ? others[0] : undefined;
}

/** The nodes that it is directly an intersection or a union of. */
export function partsOf(node: SchemaNode): SchemaNode[] {
  return [node.allOf, node.anyOf, node.oneOf].flatMap((list) => list ?? []);
}

/** The node, and all that it is an intersection of. */
export function conjunctsOf(node: SchemaNode): SchemaNode[] {
  const parts = new Set([node]);
  for (const { allOf = [] } of parts) for (const part of allOf) parts.add(part);
  return [...parts];
}

export function requiredKeysOf(node: SchemaNode): Set<string> {
  return new Set(conjunctsOf(node).flatMap(({ required = [] }) => required));
}
