import type { JsonSchema } from "../../tools/types";
import type { Fields } from "../../tools/values";

export const BYTES: JsonSchema = { type: "Uint8Array" };
export const TEXT_OR_BYTES: JsonSchema = { anyOf: [{ type: "string" }, BYTES] };
/** Servers often go by a file's name, so one can be given. */
export const UPLOAD: JsonSchema = {
  anyOf: [
    { type: "string" },
    BYTES,
    {
      type: "object",
      properties: { filename: { type: "string" }, data: TEXT_OR_BYTES, type: { type: "string" } },
      required: ["filename", "data"],
    },
  ],
};

/** Raw bytes, as 3.0 and 3.1 spell them. */
export function isBinary({ type, format, contentMediaType, contentEncoding }: Fields): boolean {
  if (format === "binary" || type === "file") return true;
  return (
    typeof contentMediaType === "string" && !contentEncoding && !/^text\/|json|xml/.test(contentMediaType)
  );
}

/** In 3.0, `exclusiveMinimum: true` qualifies `minimum`. Since then it holds the bound itself. */
export function withModernBounds(schema: JsonSchema): JsonSchema {
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    const flag = schema[exclusive];
    if (typeof flag !== "boolean") continue;
    delete schema[exclusive];
    if (flag && bound in schema) {
      schema[exclusive] = schema[bound];
      delete schema[bound];
    }
  }
  return schema;
}

/** Applies 3.0's `nullable` as authors mean it: beside a `$ref`, an `enum` or a combination too. */
export function withNull(schema: JsonSchema, declared: Fields): JsonSchema {
  if (declared.nullable !== true && declared["x-nullable"] !== true) return schema;
  if (["$ref", "allOf", "anyOf", "oneOf", "const"].some((keyword) => keyword in schema)) {
    const { description, ...rest } = schema;
    return { anyOf: [rest, { type: "null" }], ...(description ? { description } : {}) };
  }
  if (schema.type) schema.type = [...new Set([schema.type, "null"].flat())];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  return schema;
}

/** YAML reads a number in `enum: [all, 1]`, though the type says text. With no text at all, it is only a hint. */
export function withTextMembers(schema: JsonSchema): JsonSchema {
  if (schema.type !== "string" || !Array.isArray(schema.enum)) return schema;
  if (schema.enum.some((member) => typeof member === "string"))
    schema.enum = schema.enum.map((member) => (typeof member === "object" ? member : String(member)));
  return schema;
}
