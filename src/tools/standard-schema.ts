import { once } from "./lazy";
import type { JsonSchema } from "./types";

const loadZod = once((): typeof import("./zod") => require("./zod"));
const loadOptions = once((): typeof import("./library-options") => require("./library-options"));

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
  /** From zod, for a union: why each branch refused the value. Their paths go on from `path`. */
  readonly errors?: unknown;
  readonly code?: unknown;
  /** From zod, for a literal or an enum: what it allows. */
  readonly values?: unknown;
  /** From zod, for a format: the rule that the text broke, and which part of a URL did. */
  readonly pattern?: unknown;
  readonly note?: unknown;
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

/** zod leaves `~standard` on the JSON Schema that it writes, hidden. That JSON may have been edited since. */
export function isStandardSchema(schema: object): schema is StandardSchema {
  return "~standard" in schema && !Object.hasOwn(schema, "$schema");
}

export function standardFault({ "~standard": { jsonSchema, vendor } }: StandardSchema): string | undefined {
  const remedy =
    vendor === "valibot"
      ? "wrap it in toStandardJsonSchema from @valibot/to-json-schema"
      : "use TypeBox, or zod 4.2 or later other than zod/mini";
  return jsonSchema ? undefined : `is a schema from ${vendor}, which cannot write JSON Schema: ${remedy}`;
}

export function toJsonSchema(schema: object, side: "input" | "output"): JsonSchema {
  if (!isStandardSchema(schema)) return schema as JsonSchema;
  const convert = (part: StandardSchema, libraryOptions: Record<string, unknown>) =>
    part["~standard"].jsonSchema?.[side]({ target: "draft-2020-12", libraryOptions }) ?? {};
  try {
    if (schema["~standard"].vendor !== "zod")
      return convert(schema, loadOptions().libraryOptionsFor(schema["~standard"].vendor, side));
    const json = loadZod().zodJsonSchema(schema, convert);
    return side === "output" ? loadZod().asResult(schema, json) : json;
  } catch {
    // The library still validates. Only the printed type is lost, and no other tool is affected.
    return side === "input" ? { type: "object" } : {};
  }
}
