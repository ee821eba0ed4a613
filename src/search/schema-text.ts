export interface SchemaText {
  /** Property names. */
  names: string[];
  /** Descriptions and titles. */
  prose: string[];
  /** Enum values and constants. */
  values: string[];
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

/**
 * The words of a JSON Schema, wherever they are nested. `$defs` count only once a `$ref` reaches them:
 * some servers copy every definition into every tool.
 */
export function schemaText(root: unknown): SchemaText {
  const text: SchemaText = { names: [], prose: [], values: [] };
  // A set visits what is added while it is iterated, and each object once, whatever the depth or the cycles.
  const schemas = new Set([root]);
  for (const schema of schemas) {
    if (Array.isArray(schema)) for (const item of schema) schemas.add(item);
    else if (isObject(schema)) {
      for (const keyword in schema) {
        const value = schema[keyword];
        if (typeof value === "string") {
          if (keyword === "description" || keyword === "title") text.prose.push(value);
          else if (keyword === "const") text.values.push(value);
          else if (keyword === "$ref") schemas.add(definition(root, value));
        } else if (keyword === "properties" && isObject(value)) {
          for (const name in value) {
            text.names.push(name);
            schemas.add(value[name]);
          }
        } else if (keyword === "enum" && Array.isArray(value)) {
          for (const item of value) if (typeof item === "string") text.values.push(item);
        } else if (SUBSCHEMAS.has(keyword)) schemas.add(value);
      }
    }
  }
  return text;
}

/** Every reference but one into the definitions leads to a place that is read anyway. */
function definition(root: unknown, ref: string): unknown {
  const definitions = isObject(root) && (root.$defs ?? root.definitions);
  return isObject(definitions) ? definitions[ref.slice(ref.lastIndexOf("/") + 1)] : undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
