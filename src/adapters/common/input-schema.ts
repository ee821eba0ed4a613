import { References, rootScope } from "../../tools/schema/references";
import type { JsonSchema, SchemaTool } from "../../tools/types";
import { isFields, isObject } from "../../tools/values";
import { asJson, mapSchemas } from "./json-form";
import { providerName } from "./names";
import type { ObjectSchema } from "./types";

const NOT_AN_OBJECT = /^(string|number|integer|boolean|array|null)$/i;
/** Anthropic's rule for the keys at the top of a schema. */
const ACCEPTED_KEY = /^[\w.-]{1,64}$/;

interface Form {
  schema: ObjectSchema;
  isWrapped: boolean;
  /** By the key that stands for each. */
  ownKeys: Map<string, string>;
}

const forms = new WeakMap<SchemaTool, Form>();

/**
 * A tool's parameters as providers take them: an object with properties, and no union or reference at
 * the top. One refused schema fails the whole request. Calls are still checked against the original.
 */
export function inputSchemaOf(tool: SchemaTool): ObjectSchema {
  return formOf(tool).schema;
}

/** Parameters that are no object are asked for as the field `input`, and a key such as `page[size]` by a stand-in. */
export function inOwnForm(tool: SchemaTool, json: unknown): unknown {
  if (!isFields(json)) return json;
  const { isWrapped, ownKeys } = formOf(tool);
  if (isWrapped) return "input" in json ? json.input : json;
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [ownKeys.get(key) ?? key, value]));
}

function formOf(tool: SchemaTool): Form {
  return forms.getOrInsertComputed(tool, () => {
    const root = asJson(tool.parameters);
    const fields = fieldsOf(root, finderIn(root), new Set());
    const isWrapped = fields.refusesObjects;
    const refused = Object.keys(fields.properties).filter((key) => !ACCEPTED_KEY.test(key));
    const schema = isWrapped ? wrapped(root) : withAcceptedKeys(flattened(root, fields));
    return {
      schema: withLostTargets(schema, root, isWrapped || refused.length > 0),
      isWrapped,
      ownKeys: new Map(refused.map((key) => [acceptedKey(key), key])),
    };
  });
}

const acceptedKey = (key: string): string => (ACCEPTED_KEY.test(key) ? key : providerName(key));

function withAcceptedKeys(schema: ObjectSchema): ObjectSchema {
  const properties = Object.entries(schema.properties).map(([key, field]) => {
    if (ACCEPTED_KEY.test(key)) return [key, field];
    const { description = "", ...rest } = Object(field);
    return [
      acceptedKey(key),
      { ...rest, description: `The field ${JSON.stringify(key)}. ${description}`.trim() },
    ];
  });
  const required = schema.required?.map(acceptedKey);
  return { ...schema, properties: Object.fromEntries(properties), ...(required && { required }) };
}

function wrapped({ $schema, $defs, ...input }: JsonSchema): ObjectSchema {
  return { type: "object", properties: { input }, required: ["input"], ...(isObject($defs) && { $defs }) };
}

function flattened(root: JsonSchema, { properties, required: named }: Fields): ObjectSchema {
  const { anyOf, oneOf, allOf, $ref, not, enum: _enum, required: _required, ...rest } = root;
  const required = named.filter((key) => properties[key]?.default === undefined);
  if (anyOf || oneOf || allOf || $ref) delete rest.additionalProperties;
  return { ...rest, type: "object", properties, ...(required.length > 0 && { required }) };
}

/** What a reference found in `root`, and does not find in its new shape, is copied to `$defs`. */
function withLostTargets(schema: ObjectSchema, root: JsonSchema, isReshaped: boolean): ObjectSchema {
  const [before, after] = [finderIn(root), finderIn(schema)];
  const names = new Map<unknown, string>();
  const repoint = (part: JsonSchema): JsonSchema => {
    if (typeof part.$ref !== "string") return part;
    const [target, found] = [before(part.$ref), after(part.$ref)];
    if (!isFields(target) || found === target || (found === schema && !isReshaped)) return part;
    return { ...part, $ref: `#/$defs/${names.getOrInsertComputed(target, () => `__moved${names.size}`)}` };
  };
  const result = mapSchemas(schema, repoint) as ObjectSchema;
  for (const [target, name] of names) {
    // An `$id` would change what the pointers in the copy start from.
    const { $id, $schema, ...copy } = target as JsonSchema;
    result.$defs = Object.assign(result.$defs ?? {}, { [name]: mapSchemas(copy, repoint) });
  }
  return result;
}

function finderIn(schema: JsonSchema): (reference: string) => unknown {
  const scope = rootScope(schema);
  const references = new References(scope);
  return (reference) => references.resolve(reference, scope)?.raw;
}

interface Fields {
  properties: Record<string, JsonSchema>;
  required: string[];
  refusesObjects: boolean;
}

/** Every property that any branch names. One is required only if it is whichever branch applies. */
function fieldsOf(schema: unknown, find: (reference: string) => unknown, open: Set<unknown>): Fields {
  if (!isObject(schema) || open.has(schema)) return { properties: {}, required: [], refusesObjects: false };
  open.add(schema);
  const each = (list: unknown): Fields[] =>
    Array.isArray(list) ? list.map((branch) => fieldsOf(branch, find, open)) : [];
  const own: Fields = {
    properties: isObject(schema.properties) ? (schema.properties as Fields["properties"]) : {},
    required: Array.isArray(schema.required) ? schema.required : [],
    refusesObjects: [schema.type]
      .flat()
      .every((type) => typeof type === "string" && NOT_AN_OBJECT.test(type)),
  };
  const parts = [own, ...each(schema.allOf), ...each(typeof schema.$ref === "string" && [find(schema.$ref)])];
  const unions = [each(schema.anyOf), each(schema.oneOf)];
  open.delete(schema);
  return {
    properties: { ...joined(unions.flat(), "anyOf"), ...joined(parts, "allOf") },
    required: [...new Set([...parts.flatMap(({ required }) => required), ...unions.flatMap(requiredByAll)])],
    refusesObjects:
      parts.some((part) => part.refusesObjects) ||
      unions.some((branches) => branches.length > 0 && branches.every((branch) => branch.refusesObjects)),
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
