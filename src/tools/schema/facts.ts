import type { Bounds, SchemaNode } from "./node";

const BOUND_WORDS: Record<keyof Bounds, string> = {
  minimum: "min",
  exclusiveMinimum: ">",
  maximum: "max",
  exclusiveMaximum: "<",
  multipleOf: "multiple of",
  minLength: "minLength",
  maxLength: "maxLength",
  minItems: "minItems",
  maxItems: "maxItems",
  minContains: "minContains",
  maxContains: "maxContains",
  minProperties: "minProperties",
  maxProperties: "maxProperties",
};

/** zod spells each format out again as a pattern of hundreds of characters. */
const LONGEST_PATTERN_BESIDE_FORMAT = 60;

/** What a node asks of a value that its TypeScript type cannot say. Both comments and errors use these words. */
export function constraintsOf(node: SchemaNode): string[] {
  const { format, pattern, not } = node;
  const facts = format ? [format.replace(/^iso-(?=(?:date-time|time|duration)$)/, "")] : [];
  for (const [keyword, bound] of Object.entries(node.bounds ?? {}) as [keyof Bounds, number | bigint][]) {
    if (!goesWithoutSaying(node, keyword, bound))
      facts.push(`${BOUND_WORDS[keyword]} ${measure(node, bound)}`);
  }
  if (pattern && !(format && pattern.source.length > LONGEST_PATTERN_BESIDE_FORMAT)) {
    facts.push(`pattern ${patternText(pattern)}`);
  }
  if (node.uniqueItems) facts.push("unique");
  if (node.contains?.values) facts.push(`contains ${valuesText(node.contains.values)}`);
  for (const [key, others] of node.dependentRequired ?? []) facts.push(`${key} needs ${others.join(" + ")}`);
  if (not?.values) facts.push(`not ${valuesText(not.values)}`);
  else if (not?.required && !not.properties) facts.push(`not ${not.required.join(" + ")}`);
  else if (not?.pattern) facts.push(`not pattern ${patternText(not.pattern)}`);
  return facts;
}

export function patternText({ source, flags }: RegExp): string {
  return flags.replace("u", "") ? `/${source}/${flags}` : source.replaceAll("\\/", "/");
}

export function valuesText(values: readonly unknown[]): string {
  return values.map(valueText).join(" | ");
}

export function valueText(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "number") return String(value);
  try {
    return JSON.stringify(value) ?? typeof value;
  } catch {
    return Bun.inspect(value, { compact: true, depth: 2 });
  }
}

function goesWithoutSaying(node: SchemaNode, keyword: keyof Bounds, bound: number | bigint): boolean {
  if (keyword === "minItems" || keyword === "maxItems") {
    if (bound === node.prefixItems?.length) return true;
  }
  if (keyword === "minLength" || keyword === "minItems") return bound === 0;
  return Math.abs(Number(bound)) === Number.MAX_SAFE_INTEGER;
}

function measure({ kinds }: SchemaNode, bound: number | bigint): string {
  if (kinds?.includes("Date")) return new Date(Number(bound)).toJSON() ?? String(bound);
  return kinds?.includes("Uint8Array") ? `${bound} bytes` : String(bound);
}
