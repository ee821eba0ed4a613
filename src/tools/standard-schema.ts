import type { JsonSchema } from "./types";

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
  /** From zod, for a union: why each branch refused the value. Their paths go on from `path`. */
  readonly errors?: unknown;
}

export type StandardResult =
  { readonly value: unknown; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

type Convert = (options: { target: "draft-2020-12"; libraryOptions?: Record<string, unknown> }) => JsonSchema;

/** The part of https://standardschema.dev that is used here: validation, and JSON Schema output. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly vendor: string;
    readonly validate: (value: unknown) => StandardResult | Promise<StandardResult>;
    readonly jsonSchema?: { readonly input: Convert; readonly output: Convert };
    readonly types?: { readonly output: Output } | undefined;
  };
}

const ZOD_TYPES_BEYOND_JSON = new Map([
  ["date", "Date"],
  ["bigint", "bigint"],
]);

/** Left to itself, zod refuses a whole schema for one field that JSON cannot hold. */
const ZOD_OPTIONS = {
  unrepresentable: "any",
  override({
    zodSchema,
    jsonSchema,
  }: {
    zodSchema: { _zod: { def: { type: string } } };
    jsonSchema: JsonSchema;
  }) {
    const type = ZOD_TYPES_BEYOND_JSON.get(zodSchema._zod.def.type);
    if (type) jsonSchema.type = type;
  },
};

/** zod leaves `~standard` on the JSON Schema that it writes, hidden. That JSON may have been edited since. */
export function isStandardSchema(schema: object): schema is StandardSchema {
  return "~standard" in schema && !Object.hasOwn(schema, "$schema");
}

export function toJsonSchema(schema: object, side: "input" | "output"): JsonSchema {
  if (!isStandardSchema(schema)) return schema as JsonSchema;
  const { vendor, jsonSchema } = schema["~standard"];
  const libraryOptions = vendor === "zod" ? ZOD_OPTIONS : {};
  try {
    return jsonSchema?.[side]({ target: "draft-2020-12", libraryOptions }) ?? {};
  } catch {
    // The library still validates. Only the printed type is lost, and no other tool is affected.
    return side === "input" ? { type: "object" } : {};
  }
}
