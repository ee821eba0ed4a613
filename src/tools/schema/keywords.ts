import { once } from "../lazy";
import { TYPEBOX_KIND } from "../types";
import { isFields } from "../values";
import {
  type About,
  allowsKindOf,
  type Bounds,
  COLLECTION,
  COUNT_KEYWORDS,
  KINDS,
  type Kind,
  LIST_KEYWORDS,
  RANGE_KEYWORDS,
  type RawSchema,
  type Refinement,
  type SchemaNode,
  SINGLE_KEYWORDS,
} from "./node";
import { regExpOf } from "./pattern";

type ReadChild = (raw: unknown) => SchemaNode;

const KIND_ALIASES = new Map<unknown, Kind>([
  ["RegExp", "string"],
  ["void", "undefined"],
  // Gemini's function declarations.
  ...KINDS.map((kind) => [kind.toUpperCase(), kind] as const),
]);
const OBJECT_KEYWORDS = [
  "properties",
  "required",
  "patternProperties",
  "dependencies",
  "dependentRequired",
  "dependentSchemas",
];
const RECORD_KEY = /^\^\(?\.\*\)?\$$/;
const TYPEBOX_TRANSFORM = Symbol.for("TypeBox.Transform");
/** Only a user who has loaded TypeBox pays for it. */
const loadRegistries = once((): typeof import("./typebox-registries") => require("./typebox-registries"));

/** Reads one schema object. A malformed keyword is left out, and its neighbours still hold. */
export function readKeywords(raw: RawSchema, child: ReadChild): SchemaNode {
  const node: SchemaNode = {};
  const about = aboutOf(raw);
  const kinds = kindsOf(raw.type);
  if (kinds) node.kinds = kinds;
  const values = raw.const !== undefined ? [raw.const] : listOf(raw.enum);
  if (values) {
    const fitting = values.filter((value) => allowsKindOf(node, value));
    if (fitting.length > 0) node.values = fitting;
    else about.suggestions = values;
  }
  const bounds = boundsOf(raw);
  if (bounds) node.bounds = bounds;
  const pattern = raw.type === "RegExp" ? regExpOf(raw.source, raw.flags) : regExpOf(raw.pattern);
  if (pattern) node.pattern = pattern;
  else if (typeof raw.pattern === "string") about.broken = true;
  const format = textOf(raw.format) ?? textOf(raw.contentEncoding);
  if (format) node.format = format;
  if (raw.uniqueItems === true) node.uniqueItems = true;
  const refinements = refinementsOf(raw);
  if (refinements.length > 0) node.refinements = refinements;
  const decode = decoderOf(raw);
  if (decode) node.decode = decode;

  for (const keyword of SINGLE_KEYWORDS) {
    if (isSubschema(raw[keyword])) node[keyword] = child(raw[keyword]);
  }
  for (const keyword of LIST_KEYWORDS) {
    const list = listOf(raw[keyword]);
    if (list) node[keyword] = Array.from(list, child);
  }
  if (Array.isArray(raw.items)) {
    node.prefixItems = Array.from(raw.items, child);
    if (isSubschema(raw.additionalItems)) node.items = child(raw.additionalItems);
  }
  if (OBJECT_KEYWORDS.some((keyword) => keyword in raw)) readObjectKeywords(raw, node, child);
  node.about = about;
  return node;
}

function readObjectKeywords(raw: RawSchema, node: SchemaNode, child: ReadChild): void {
  if (isFields(raw.properties)) {
    node.properties = new Map(entriesOf(raw.properties).map(([key, value]) => [key, child(value)]));
  }
  const required = namesOf(raw.required).filter((key) => !listsUndefined(Object(raw.properties)[key]));
  if (required.length > 0) node.required = required;
  for (const [source, value] of entriesOf(raw.patternProperties)) {
    // Read as a pattern, the key of TypeBox's Record would leave a key with a line break unchecked.
    if (
      RECORD_KEY.test(source) &&
      !node.properties &&
      Object.keys(Object(raw.patternProperties)).length === 1
    ) {
      node.additionalProperties = child(value);
      continue;
    }
    const pattern = regExpOf(source);
    node.patternProperties ??= new Map();
    // The keys that an unreadable pattern meant to allow must not count as additional.
    node.patternProperties.set(pattern ?? /(?:)/, child(pattern && value));
  }
  for (const [key, value] of [raw.dependencies, raw.dependentRequired, raw.dependentSchemas].flatMap(
    entriesOf,
  )) {
    if (Array.isArray(value))
      node.dependentRequired = (node.dependentRequired ?? new Map()).set(key, namesOf(value));
    else node.dependentSchemas = (node.dependentSchemas ?? new Map()).set(key, child(value));
  }
}

/** A field that is `undefined` counts as left out, so one whose type allows that is not required. */
function listsUndefined(field: unknown): boolean {
  const isUndefined = (raw: unknown) => isFields(raw) && kindsOf(raw.type)?.includes("undefined") === true;
  return isUndefined(field) || (isFields(field) && (listOf(field.anyOf)?.some(isUndefined) ?? false));
}

function aboutOf(raw: RawSchema): About {
  return {
    title: textOf(raw.title),
    description: textOf(raw.description),
    default: raw.default,
    example: listOf(raw.examples)?.[0],
    deprecated: raw.deprecated === true,
    readOnly: raw.readOnly === true,
    collection: Reflect.get(raw, COLLECTION),
  };
}

function kindsOf(type: unknown): Kind[] | undefined {
  if (type === undefined) return undefined;
  const only = KINDS.find((kind) => kind === type);
  if (only) return [only];
  const names = (listOf(type) ?? [type]).map((name) => KIND_ALIASES.get(name) ?? name ?? "null");
  const kinds = KINDS.filter((kind) => names.includes(kind));
  return type !== null && kinds.length === new Set(names).size ? kinds : undefined;
}

function boundsOf(raw: RawSchema): Bounds | undefined {
  const bounds: Bounds = {};
  for (const keyword of RANGE_KEYWORDS) {
    const bound = raw.type === "Date" ? raw[`${keyword}Timestamp`] : raw[keyword];
    if (typeof bound !== "bigint" && !(typeof bound === "number" && Number.isFinite(bound))) continue;
    if (keyword !== "multipleOf" || bound > 0) bounds[keyword] = bound;
  }
  // Draft-04 marks a bound as exclusive with a flag.
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (raw[flag] !== true || bounds[bound] === undefined) continue;
    bounds[flag] = bounds[bound];
    delete bounds[bound];
  }
  for (const keyword of COUNT_KEYWORDS) {
    const count = raw[keyword];
    if (isCount(count)) bounds[keyword] = count;
  }
  if (isCount(raw.minByteLength)) bounds.minimum = raw.minByteLength;
  if (isCount(raw.maxByteLength)) bounds.maximum = raw.maxByteLength;
  return Object.keys(bounds).length > 0 ? bounds : undefined;
}

/** TypeBox 0.34's registries, or TypeBox 1's Refine. */
function refinementsOf(raw: RawSchema): Refinement[] {
  if (TYPEBOX_KIND in raw) return loadRegistries().registeredChecksOf(raw);
  return listOf(raw["~refine"])?.filter(isRefinement) ?? [];
}

/** TypeBox 0.34's Transform, or TypeBox 1's Codec. */
function decoderOf(raw: RawSchema): SchemaNode["decode"] {
  const codec: unknown = Reflect.get(raw, TYPEBOX_TRANSFORM) ?? raw["~codec"];
  const decode = isFields(codec) && (codec.Decode ?? codec.decode);
  return typeof decode === "function" ? (value) => decode(value) : undefined;
}

const isRefinement = (value: unknown): value is Refinement =>
  isFields(value) && typeof value.check === "function" && typeof value.error === "function";
const isSubschema = (value: unknown) => typeof value === "boolean" || isFields(value);
const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;
const textOf = (value: unknown) => (typeof value === "string" && value.trim()) || undefined;
export const listOf = (value: unknown) =>
  Array.isArray(value) && value.length > 0 ? (value as unknown[]) : undefined;
export const namesOf = (value: unknown) =>
  [...new Set(listOf(value))].filter((name) => typeof name === "string");
const entriesOf = (value: unknown) => (isFields(value) ? Object.entries(value) : []);
