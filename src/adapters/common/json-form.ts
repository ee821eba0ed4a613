import { DATA_KEYWORDS } from "../../tools/schema/references";
import type { JsonSchema } from "../../tools/types";
import { isFields } from "../../tools/values";
import { BY_NAME, inModernDialect } from "./modern-dialect";

/** TypeBox and zod name these types, which are not JSON Schema's. */
const JSON_FORMS = new Map<unknown, JsonSchema>([
  ["Date", { type: "string", format: "date-time" }],
  ["RegExp", { type: "string" }],
  ["Uint8Array", { type: "string", contentEncoding: "base64" }],
  ["bigint", { type: "integer" }],
  ["undefined", { type: "null" }],
  ["void", { type: "null" }],
]);

/** A copy of a schema in the types and keywords of JSON Schema 2020-12. */
export function asJson(schema: JsonSchema): JsonSchema {
  try {
    const text = JSON.stringify(schema, (_key, value) => (typeof value === "bigint" ? Number(value) : value));
    return inModernDialect(mapSchemas(JSON.parse(text), jsonFormOf) as JsonSchema);
  } catch {
    // A schema that contains itself has no JSON form.
    return {};
  }
}

/** Copies a schema, with `change` applied to it and then to each schema in it. Data is left alone. */
export function mapSchemas(value: unknown, change: (schema: JsonSchema) => JsonSchema): unknown {
  if (Array.isArray(value)) return value.map((item) => mapSchemas(item, change));
  if (!isFields(value)) return value;
  return mapFields(change(value), (held, key) => {
    if (DATA_KEYWORDS.has(key)) return held;
    if (BY_NAME.includes(key) && isFields(held)) return mapFields(held, (one) => mapSchemas(one, change));
    return mapSchemas(held, change);
  });
}

function mapFields(fields: JsonSchema, change: (held: unknown, key: string) => unknown): JsonSchema {
  return Object.fromEntries(Object.entries(fields).map(([key, held]) => [key, change(held, key)]));
}

function jsonFormOf(schema: JsonSchema): JsonSchema {
  const { source, flags = "", ...rest } = schema;
  // A pattern has no flags, and without `i` it would refuse valid text.
  if (schema.type === "RegExp" && /^[dguy]*$/.test(String(flags))) {
    return { ...rest, type: "string", pattern: source };
  }
  const value = Array.isArray(schema.anyOf)
    ? { ...schema, anyOf: withoutBytesBesideText(schema.anyOf) }
    : schema;
  const names = [schema.type].flat();
  const form = names.map((name) => JSON_FORMS.get(name)).find(Boolean);
  if (!form) return value;
  const types = [...new Set(names.map((name) => JSON_FORMS.get(name)?.type ?? name))];
  return { ...(!names.includes("string") && form), ...value, type: types.length > 1 ? types : types[0] };
}

/** In a union with text, base64 would be taken as text. */
function withoutBytesBesideText(branches: (JsonSchema | null)[]): unknown[] {
  const takesText = branches.some((branch) => branch?.type === "string" && !(branch.const ?? branch.enum));
  return takesText ? branches.filter((branch) => branch?.type !== "Uint8Array") : branches;
}
