import type { JsonSchema } from "../../tools/types";
import type { RequestBody } from "./body";
import { isOn, textOf } from "./document";
import type { Parameter } from "./parameters";
import type { SchemaConverter } from "./schemas";

/** One object: the parameters by name, and `body`. It is closed, since a misspelt filter must not be lost. */
export function inputSchemaOf(
  parameters: readonly Parameter[],
  body: RequestBody | undefined,
  schemas: SchemaConverter,
): JsonSchema {
  const properties = parameters.map(({ key, name, place, schema, fields }): [string, JsonSchema] => {
    const origin = key === name ? "" : `The ${place} parameter "${name}".`;
    const converted = described(schemas.convert(schema), origin, textOf(fields.description));
    return [key, isOn(fields.deprecated) ? { ...converted, deprecated: true } : converted];
  });
  if (body) properties.push(["body", described(schemas.convert(body.schema), "", body.description)]);

  const required = parameters.filter((parameter) => parameter.required).map(({ key }) => key);
  if (body?.required) required.push("body");
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  };
}

function described(schema: JsonSchema, origin: string, text: string): JsonSchema {
  const description = [...new Set([origin, text, textOf(schema.description)])].filter(Boolean).join(" ");
  return description ? { ...schema, description } : schema;
}
