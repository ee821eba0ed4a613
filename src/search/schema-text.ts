import { isObject } from "../tools/values";

export interface SchemaText {
  /** Property names, descriptions and titles. */
  prose: string;
  /** Enum values and constants. */
  values: string;
}

const SUBSCHEMAS = new Set([
  "items",
  "prefixItems",
  "additionalProperties",
  "anyOf",
  "oneOf",
  "allOf",
  "then",
  "else",
]);

/** Where entities link to each other, every tool reaches them all. The nearest say what it is about. */
const MAX_REFERENCES = 16;

/**
 * The words of a JSON Schema, wherever they are nested. `$defs` count only once a `$ref` reaches them:
 * some servers copy every definition into every tool.
 */
export function schemaText(root: unknown): SchemaText {
  const text: SchemaText = { prose: typeof root === "string" ? root : "", values: "" };
  let nested: unknown;
  const followed = new Set<string>();
  // A set visits what is added while it is iterated, and each object once, whatever the depth or the cycles.
  const schemas = new Set([root]);
  for (const schema of schemas) {
    if (Array.isArray(schema)) for (const item of schema) schemas.add(item);
    else if (isObject(schema)) {
      for (const keyword in schema) {
        const value = schema[keyword];
        if (typeof value === "string") {
          if (keyword === "description" || keyword === "title") text.prose += ` ${value}`;
          else if (keyword === "const") text.values += ` ${value}`;
          else if (keyword === "$ref" && followed.size < MAX_REFERENCES) {
            followed.add(value);
            // TypeBox's modules put the definitions beside the first reference to them.
            nested = schema.$defs ?? nested;
            schemas.add(definition(nested, value) ?? definition(definitionsOf(root), value));
          }
        } else if (keyword === "properties" && isObject(value)) {
          for (const name in value) {
            text.prose += ` ${name}`;
            schemas.add(value[name]);
          }
        } else if (keyword === "enum" && Array.isArray(value)) {
          for (const item of value) if (typeof item === "string") text.values += ` ${item}`;
        } else if (SUBSCHEMAS.has(keyword)) schemas.add(value);
      }
    }
  }
  return text;
}

function definitionsOf(root: unknown): unknown {
  return isObject(root) && (root.$defs ?? root.definitions);
}

/** A reference to anything but a definition leads to a place that is read anyway. */
function definition(definitions: unknown, ref: string): unknown {
  return isObject(definitions) ? definitions[ref.slice(ref.lastIndexOf("/") + 1)] : undefined;
}
