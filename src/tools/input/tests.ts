import type { Format } from "ajv";
import { allowsKindOf, type Bounds, defaultOf, isOfKind, type SchemaNode } from "../schema/node";
import { isObject } from "../values";
import { valueNames } from "./memory";

export type Test = (value: unknown) => boolean;
export type Accepts = (node: SchemaNode, value: unknown) => boolean;

/** The refusals that need no validator, which is too slow to load and compile for a prompt. */
export function plainlyRefuses(
  node: SchemaNode,
  value: unknown,
  known = new Map<SchemaNode, boolean>(),
): boolean {
  const refuses = (part: SchemaNode): boolean =>
    known.getOrInsertComputed(part, () => plainlyRefuses(part, value, known));
  return [
    !allowsKindOf(node, value),
    !isObject(value) && node.values?.every((one) => one !== value),
    typeof value === "number" && node.bounds && !isInRange(node.bounds, value),
    typeof value !== "object" && extraTestsOf(node).some((test) => !test(value)),
    Array.isArray(value) && value.length < (node.bounds?.minItems ?? 0),
    isOfKind(value, "object") && node.required?.some((key) => staysMissing(node, key, value as object)),
    node.allOf?.some(refuses),
    node.anyOf?.every(refuses),
    node.oneOf?.every(refuses),
  ].includes(true);
}

/** A field that the node does not list may get a default from another part of an intersection. */
function staysMissing({ properties }: SchemaNode, key: string, value: object): boolean {
  const field = properties?.get(key);
  return field !== undefined && !Object.hasOwn(value, key) && defaultOf(field) === undefined;
}

export function getsDefault(field: SchemaNode): boolean {
  const given = defaultOf(field);
  return typeof given === "function" || (given !== undefined && !plainlyRefuses(field, given));
}

/** The checks of a node that a validator lacks, gets wrong for values beyond JSON, or does in quadratic time. */
export function extraTestsOf({ kinds, bounds, pattern, format, uniqueItems }: SchemaNode): Test[] {
  const tests: Test[] = [];
  if (bounds && kinds?.some((kind) => kind === "bigint" || kind === "Date" || kind === "Uint8Array")) {
    tests.push((value) => isWithin(bounds, magnitudeOf(value)));
  }
  const step = Number(bounds?.multipleOf);
  if (step) tests.push((value) => typeof value !== "number" || isNearlyWhole(value / step));
  const { minLength = 0, maxLength = Infinity } = bounds ?? {};
  if (minLength > 0 || maxLength < Infinity) {
    tests.push((value) => typeof value !== "string" || hasLength(value, minLength, maxLength));
  }
  const { minProperties } = bounds ?? {};
  if (minProperties) {
    tests.push(
      (value) => !isOfKind(value, "object") || hasFields(value as Record<string, unknown>, minProperties),
    );
  }
  if (pattern) tests.push((value) => typeof value !== "string" || pattern.test(value));
  const isFormatted = format && formatTest(format);
  if (isFormatted) tests.push(isFormatted);
  if (uniqueItems) {
    tests.push((value) => !Array.isArray(value) || valueNames().areUnique(value));
  }
  return tests;
}

/** JSON Schema counts code points, each of which is one or two units of `length`. */
function hasLength(text: string, min: number, max: number): boolean {
  if (text.length <= max && text.length >= 2 * min - 1) return true;
  let count = 0;
  for (const _ of text) count++;
  return count >= min && count <= max;
}

/** A field that is undefined counts as left out. */
function hasFields(fields: Record<string, unknown>, min: number): boolean {
  let count = 0;
  return Object.keys(fields).some((key) => fields[key] !== undefined && ++count >= min);
}

/** Nothing for a format that ajv-formats does not know. */
function formatTest(name: string): Test | undefined {
  // ajv-formats refuses a `url` on localhost or a private network.
  if (name === "url") return (value) => typeof value !== "string" || URL.canParse(value);
  const formats: Record<string, Format> = require("ajv-formats/dist/formats").fullFormats;
  const format = Object.hasOwn(formats, name) ? formats[name] : undefined;
  const isDefinition = typeof format === "object" && "validate" in format;
  const check = isDefinition ? format.validate : format;
  const type = (isDefinition && format.type) || "string";
  if (check instanceof RegExp) return (value) => typeof value !== "string" || check.test(value);
  return typeof check === "function"
    ? (value) => typeof value !== type || !!check(value as never)
    : undefined;
}

/** In floating point, 0.3 / 0.1 is not quite 3. */
function isNearlyWhole(quotient: number): boolean {
  return Math.abs(quotient - Math.round(quotient)) <= Math.abs(quotient) * 2 * Number.EPSILON;
}

function magnitudeOf(value: unknown): number | bigint | undefined {
  if (value instanceof Date) return value.getTime();
  if (value instanceof Uint8Array) return value.length;
  return typeof value === "bigint" ? value : undefined;
}

function isWithin(bounds: Bounds, size: number | bigint | undefined): boolean {
  if (size === undefined) return true;
  const step = bounds.multipleOf ?? 1;
  const isOnStep = !Number.isInteger(Number(step)) || BigInt(size) % BigInt(step) === 0n;
  return isOnStep && isInRange(bounds, size);
}

function isInRange(bounds: Bounds, size: number | bigint): boolean {
  const {
    minimum = size,
    maximum = size,
    exclusiveMinimum = -Infinity,
    exclusiveMaximum = Infinity,
  } = bounds;
  return size >= minimum && size <= maximum && size > exclusiveMinimum && size < exclusiveMaximum;
}
