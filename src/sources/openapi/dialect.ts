import type { JsonSchema } from "../../tools/types";
import type { Fields } from "../../tools/values";
import { isOn, listOf, textOf } from "./document";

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
  if (format === "binary" || contentEncoding === "binary" || type === "file") return true;
  // Azure's spelling.
  if (type === "object" && format === "file") return true;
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
  if (!isOn(declared.nullable) && !isOn(declared["x-nullable"])) return schema;
  if (["$ref", "allOf", "anyOf", "oneOf", "const"].some((keyword) => keyword in schema)) {
    const { description, ...rest } = schema;
    return { anyOf: [rest, { type: "null" }], ...(description ? { description } : {}) };
  }
  if (schema.type) schema.type = [...new Set([schema.type, "null"].flat())];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  return schema;
}

/** YAML reads `1.10` in a string's `enum` as a number. Its spelling is lost, so the list is only a hint. */
export function withTextMembers(schema: JsonSchema): JsonSchema {
  const members = schema.type === "string" ? listOf(schema.enum) : [];
  const isText = (member: unknown) => typeof member === "string";
  if (!members.some(isText) || members.every((member) => member === null || isText(member))) return schema;
  const { enum: _, ...rest } = schema;
  return { ...rest, description: `${textOf(schema.description)} Such as: ${members.join(", ")}.`.trim() };
}
