import type { ToolDefinition } from "./define-tool";
import { isImported } from "./schema/imported";
import { isStandardSchema, standardFault } from "./standard-schema";
import { approvalSlipIn } from "./tool";
import { TYPEBOX_KIND } from "./types";
import { type Fields, isFields } from "./values";

const HOLDS_A_SCHEMA =
  /^((additional|unevaluated)(Properties|Items)|items|contains|propertyNames|not|if|then|else|const|default)$/;

export function checkDefinition(definition: ToolDefinition<object, object, unknown>): void {
  const refuse = (fault: string) => {
    throw new TypeError(`defineTool${definition?.name ? ` (${definition.name})` : ""}: ${fault}.`);
  };
  if (typeof definition?.description !== "string") refuse("description must be a string");
  if (typeof definition.handler !== "function") refuse("handler must be a function");
  const slip = approvalSlipIn(definition);
  if (slip) refuse(`the tool ${slip}`);
  if (![undefined, "all", "required"].includes(definition.applyDefaults)) {
    refuse('applyDefaults must be "all" or "required"');
  }
  for (const field of definition.returns === undefined
    ? (["parameters"] as const)
    : (["parameters", "returns"] as const)) {
    const fault = schemaFault(definition[field]);
    if (fault) refuse(`${field} ${fault}`);
  }
}

function schemaFault(schema: unknown): string | undefined {
  if (canBeSchema(schema) && isStandardSchema(schema)) return standardFault(schema);
  if (!isFields(schema)) {
    return "must be a TypeBox schema, a JSON Schema object or a zod schema, such as Type.Object({})";
  }
  if (isImported(schema)) return undefined;
  // Read as JSON Schema, a bare record of fields would accept anything.
  const isBareRecord =
    !(TYPEBOX_KIND in schema) &&
    Object.values(schema).every(isField) &&
    Object.keys(schema).some((key) => !HOLDS_A_SCHEMA.test(key));
  if (isBareRecord)
    return 'is a record of fields: wrap it in Type.Object(), z.object() or { type: "object", properties }';
  const zodKey = zodKeyIn(schema);
  return (
    zodKey && `has the zod field "${zodKey}" in a schema of another kind: write all of it with z.object()`
  );
}

/** Such a field would go unchecked. A getter is not read, as it may wait for a schema that is defined later. */
function zodKeyIn(schema: Fields): string | undefined {
  const held = (holder: unknown, key: string): object =>
    Object(Object.getOwnPropertyDescriptor(holder, key)?.value);
  const properties = held(schema, "properties");
  return Object.keys(properties).find((key) => "_zod" in held(properties, key));
}

function isField(value: unknown): boolean {
  if (!canBeSchema(value)) return false;
  if (TYPEBOX_KIND in value || isStandardSchema(value)) return true;
  // Under `properties` these would be fields' names, and hold objects.
  const { type, $ref, enum: members, anyOf } = value as Fields;
  return [type, $ref, members, anyOf].some(
    (keyword) => typeof keyword === "string" || Array.isArray(keyword),
  );
}

/** ArkType's schemas are functions. */
function canBeSchema(value: unknown): value is object {
  return Object(value) === value;
}
