import { readKeywords } from "../../tools/schema/keywords";
import { ANYTHING, COUNT_KEYWORDS, RANGE_KEYWORDS } from "../../tools/schema/node";
import type { JsonSchema } from "../../tools/types";

const BOUND_KEYWORDS = [...RANGE_KEYWORDS, ...COUNT_KEYWORDS];
const TEXT_KEYWORDS = ["title", "description", "format", "pattern"];
const LIST_KEYWORDS = ["enum", "examples", "allOf", "anyOf", "oneOf"];

/** One level of a schema as 2020-12 writes it, less what validation ignores as malformed. Providers refuse the rest. */
export function inModernDialect({ $schema, additionalItems, ...schema }: JsonSchema): JsonSchema {
  const { kinds, bounds } = readKeywords(schema, () => ANYTHING);
  if (kinds) schema.type = kinds.length === 1 ? kinds[0] : kinds;
  else delete schema.type;
  for (const keyword of BOUND_KEYWORDS) if (!(bounds && keyword in bounds)) delete schema[keyword];
  Object.assign(schema, bounds);
  for (const keyword of TEXT_KEYWORDS) if (typeof schema[keyword] !== "string") delete schema[keyword];
  for (const keyword of LIST_KEYWORDS) if (!Array.isArray(schema[keyword])) delete schema[keyword];
  if (Array.isArray(schema.required)) schema.required = [...new Set(schema.required)];
  else delete schema.required;
  if (typeof schema.$ref === "string")
    schema.$ref = schema.$ref.replace(/\/items(?=\/\d+(\/|$))/g, "/prefixItems");
  if (Array.isArray(schema.items)) {
    if (schema.items.length > 0) schema.prefixItems = schema.items;
    schema.items = additionalItems ?? {};
  }
  // OpenAI refuses an array with no `items`.
  if (kinds?.includes("array")) schema.items ??= {};
  return schema;
}
