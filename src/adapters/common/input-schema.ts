import { isObject } from "../../search/checks";
import { cached } from "../../tools/lazy";
import type { JsonSchema, SchemaTool } from "../../tools/types";
import type { ObjectSchema } from "./types";

/** TypeBox and zod name these types, which are not JSON Schema's. */
const JSON_FORMS = new Map<unknown, JsonSchema>([
  ["Date", { type: "string", format: "date-time" }],
  ["RegExp", { type: "string" }],
  ["Uint8Array", { type: "string", contentEncoding: "base64" }],
  ["bigint", { type: "integer" }],
  ["undefined", { type: "null" }],
  ["void", { type: "null" }],
]);

const schemas = new WeakMap<SchemaTool, ObjectSchema>();

/**
 * A tool's parameters as providers take them: an object with properties, and no union or reference at
 * the top. One refused schema fails the whole request. Calls are still checked against the original.
 */
export function inputSchemaOf(tool: SchemaTool): ObjectSchema {
  return cached(schemas, tool, () => {
    const root = asJson(tool.parameters);
    const { anyOf, oneOf, allOf, $ref, not, enum: _enum, required: _required, ...rest } = root;
    const { properties, required: named } = fieldsOf(root, root, new Set());
    const required = named.filter((key) => properties[key]?.default === undefined);
    if (anyOf || oneOf || allOf || $ref) delete rest.additionalProperties;
    return { ...rest, type: "object", properties, ...(required.length > 0 && { required }) };
  });
}

function asJson(schema: JsonSchema): JsonSchema {
  try {
    return JSON.parse(JSON.stringify(schema, jsonFormOf));
  } catch {
    // A schema that contains itself has no JSON form.
    return {};
  }
}

function jsonFormOf(key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (key === "anyOf" && Array.isArray(value)) {
    // In a union with text, base64 would be taken as text.
    const takesText = value.some((branch) => branch?.type === "string" && !(branch.const ?? branch.enum));
    return takesText ? value.filter((branch) => branch?.type !== "Uint8Array") : value;
  }
  if (!isObject(value)) return value;
  const names = [value.type].flat();
  const form = names.map((name) => JSON_FORMS.get(name)).find(Boolean);
  if (!form) return value;
  const types = [...new Set(names.map((name) => JSON_FORMS.get(name)?.type ?? name))];
  return { ...(!names.includes("string") && form), ...value, type: types.length > 1 ? types : types[0] };
}

interface Fields {
  properties: Record<string, JsonSchema>;
  required: string[];
}

/** Every property that any branch names. One is required only if it is whichever branch applies. */
function fieldsOf(schema: unknown, root: JsonSchema, open: Set<unknown>): Fields {
  if (!isObject(schema) || open.has(schema)) return { properties: {}, required: [] };
  open.add(schema);
  const each = (list: unknown): Fields[] =>
    Array.isArray(list) ? list.map((branch) => fieldsOf(branch, root, open)) : [];
  const own: Fields = {
    properties: isObject(schema.properties) ? (schema.properties as Fields["properties"]) : {},
    required: Array.isArray(schema.required) ? schema.required : [],
  };
  const parts = [own, ...each(schema.allOf), ...each([resolve(schema.$ref, root)])];
  const unions = [each(schema.anyOf), each(schema.oneOf)];
  open.delete(schema);
  return {
    properties: { ...joined(unions.flat(), "anyOf"), ...joined(parts, "allOf") },
    required: [...new Set([...parts.flatMap(({ required }) => required), ...unions.flatMap(requiredByAll)])],
  };
}

function requiredByAll(branches: Fields[]): string[] {
  return (
    branches[0]?.required.filter((key) => branches.every(({ required }) => required.includes(key))) ?? []
  );
}

function joined(parts: Fields[], keyword: "anyOf" | "allOf"): Fields["properties"] {
  const entries = parts.flatMap(({ properties }) => Object.entries(properties));
  return Object.fromEntries(
    Array.from(
      Map.groupBy(entries, ([key]) => key),
      ([key, group]) => {
        const distinct = [...new Map(group.map(([, schema]) => [JSON.stringify(schema), schema])).values()];
        return [key, distinct.length === 1 ? (distinct[0] as JsonSchema) : { [keyword]: distinct }];
      },
    ),
  );
}

/** A pointer into the schema, or a name under `$defs` as TypeBox's modules write it. */
function resolve(reference: unknown, root: JsonSchema): unknown {
  if (typeof reference !== "string") return undefined;
  const path = reference.startsWith("#/") ? reference.slice(2).split("/") : ["$defs", reference];
  return path.reduce<unknown>(
    (holder, key) => Object(holder)[key.replaceAll("~1", "/").replaceAll("~0", "~")],
    root,
  );
}
