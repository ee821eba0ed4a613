import type { TSchema } from "@sinclair/typebox";
import { TypeCompiler } from "@sinclair/typebox/compiler";
import { TypeSystem } from "@sinclair/typebox/system";
import { hasOnly, isOfKind, type Kind, type SchemaNode, withoutAliases } from "../schema/node";
import { TYPEBOX_KIND } from "../types";
import { type Accepts, extraTestsOf, type Test } from "./tests";

/** TypeBox's registry is global, and refuses a name twice, as when this file is reloaded. */
const PASSES = `Passes${Math.random().toString(36).slice(2)}`;
TypeSystem.Type<unknown, { test: Test }>(PASSES, ({ test }, value) => test(value));

const LEAF_KEYWORDS = ["kinds", "values", "bounds", "pattern", "format", "decode"] as const;
const BRANCH_KEYWORDS = [
  "properties",
  "required",
  "additionalProperties",
  "items",
  "allOf",
  "anyOf",
] as const;
/** Bounds the code for one node. The rest is compiled as far as values reach into it. */
const MAX_INLINED_BRANCHES = 32;
/** Keys go into generated code, which early releases of 0.34 do not escape. */
const SAFE_KEY = /^[\w$@ .:/\xa0-\u2027\u202a-\ud7ff-]+$/;

/** Nothing if the node has a keyword that TypeBox lacks, or reads otherwise than JSON Schema does. */
export function typeBoxTestFor(root: SchemaNode, accepts: Accepts): Test | undefined {
  if (!isExpressible(root)) return undefined;
  let budget = MAX_INLINED_BRANCHES;

  const child = (alias: SchemaNode, isRepeated: boolean): TSchema => {
    const node = withoutAliases(alias);
    // An array may hold one large value many times over, and `accepts` looks at it once.
    const isInlined =
      isExpressible(node) &&
      !node.refinements &&
      !(isRepeated && costGrowsWithValue(node)) &&
      (hasOnly(node, ...LEAF_KEYWORDS) || budget-- > 0);
    return isInlined ? write(node, isRepeated) : passes((value) => accepts(node, value));
  };

  const write = (node: SchemaNode, isRepeated: boolean): TSchema => {
    const parts = extraTestsOf(node).map(passes);
    if (node.kinds) parts.unshift(union(node.kinds.map((kind) => writeKind(kind, node, isRepeated))));
    if (node.values) parts.push(memberOf(node.values));
    for (const part of node.allOf ?? []) parts.push(child(part, isRepeated));
    if (node.anyOf) {
      const literals = literalsOf(node.anyOf);
      parts.push(literals ? memberOf(literals) : union(node.anyOf.map((part) => child(part, isRepeated))));
    }
    return intersect(parts);
  };

  const writeKind = (kind: Kind, node: SchemaNode, isRepeated: boolean): TSchema => {
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, minItems, maxItems } = node.bounds ?? {};
    switch (kind) {
      case "string":
        return make("String", { type: kind });
      case "boolean":
        return make("Boolean", { type: kind });
      case "null":
        return make("Null", { type: kind });
      case "number":
      case "integer":
        return make(kind === "number" ? "Number" : "Integer", {
          type: kind,
          ...{ minimum, maximum, exclusiveMinimum, exclusiveMaximum },
        });
      case "array":
        return make("Array", { type: kind, items: child(node.items ?? {}, true), minItems, maxItems });
      case "object":
        return writeObject(node, isRepeated);
      default:
        return passes((value) => isOfKind(value, kind));
    }
  };

  const writeObject = (node: SchemaNode, isRepeated: boolean): TSchema => {
    const required = new Set(node.required);
    const properties: Record<string, TSchema> = {};
    for (const [key, field] of node.properties ?? []) {
      const schema = child(field, isRepeated);
      // To TypeBox, a field is there if its type takes `undefined`.
      const mayTakeUndefined = field.kinds?.includes("undefined") ?? true;
      properties[key] = required.has(key) && mayTakeUndefined ? intersect([DEFINED, schema]) : schema;
    }
    const rest = node.additionalProperties;
    const object = make("Object", {
      type: "object",
      properties,
      required: node.required,
      additionalProperties:
        rest && !hasOnly(rest) ? rest.kinds?.length !== 0 && child(rest, true) : undefined,
      maxProperties: node.bounds?.maxProperties,
    });
    return intersect([PLAIN_OBJECT, object]);
  };

  const compiled = TypeCompiler.Compile(write(root, false));
  return (value) => compiled.Check(value);
}

function isExpressible(node: SchemaNode): boolean {
  const { kinds, values, bounds, properties, required } = node;
  const isAboutOneKind = bounds || properties || required || node.additionalProperties || node.items;
  const hasNumbers = kinds?.includes("number") || kinds?.includes("integer");
  return (
    hasOnly(node, ...LEAF_KEYWORDS, ...BRANCH_KEYWORDS, "uniqueItems", "refinements") &&
    (kinds !== undefined || !isAboutOneKind) &&
    !(hasNumbers && Object.values(bounds ?? {}).some((bound) => typeof bound === "bigint")) &&
    (values ?? []).every(isPrimitive) &&
    (required ?? []).every((key) => properties?.has(key)) &&
    [...(properties?.keys() ?? [])].every((key) => SAFE_KEY.test(key) && !(key in Object.prototype))
  );
}

function costGrowsWithValue(node: SchemaNode): boolean {
  const { minLength = 0, maxLength, minProperties, maxProperties } = node.bounds ?? {};
  const counts = minLength > 1 || (maxLength ?? minProperties ?? maxProperties) !== undefined;
  const walks = node.kinds?.includes("array") || node.additionalProperties || node.uniqueItems;
  return Boolean(counts || walks || node.pattern || node.format);
}

/** TypeBox spells an enum as a union of constants. */
function literalsOf(branches: readonly SchemaNode[]): unknown[] | undefined {
  const isLiteral = (branch: SchemaNode) =>
    branch.values?.every(isPrimitive) && hasOnly(branch, "kinds", "values");
  return branches.every(isLiteral) ? branches.flatMap(({ values }) => values) : undefined;
}

function memberOf(values: readonly unknown[]): TSchema {
  const members = new Set(values);
  return passes((value) => members.has(value));
}

/** Written out, as `Type` would load all of TypeBox for a user who has only JSON Schema. */
function make(kind: string, keywords: object): TSchema {
  return Object.assign({ [TYPEBOX_KIND]: kind }, keywords) as object as TSchema;
}

const passes = (test: Test) => make(PASSES, { test });
const isPrimitive = (value: unknown) => Object(value) !== value;
const union = (anyOf: TSchema[]) =>
  anyOf.length > 1 ? make("Union", { anyOf }) : (anyOf[0] ?? make("Never", { not: {} }));
const intersect = (allOf: TSchema[]) =>
  allOf.length > 1 ? make("Intersect", { allOf }) : (allOf[0] ?? make("Unknown", {}));
const DEFINED = passes((value) => value !== undefined);
const PLAIN_OBJECT = passes((value) => isOfKind(value, "object"));
