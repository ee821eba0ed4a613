import { TYPES_BEYOND_JSON } from "./library-options";
import { COLLECTION, type Collection, OR_UNDEFINED } from "./schema/node";
import type { StandardSchema } from "./standard-schema";
import type { JsonSchema } from "./types";

interface Definition {
  type: string;
  values?: unknown[];
  keyType?: StandardSchema;
  valueType?: StandardSchema;
  /** The two ends of a pipe, and what a codec does between them. */
  in?: Visited["zodSchema"];
  out?: Visited["zodSchema"] & StandardSchema;
  transform?: unknown;
  /** A getter, which calls a default that is a function. */
  defaultValue?: unknown;
}

interface Visited {
  zodSchema: { _zod: { def: Definition } };
  jsonSchema: JsonSchema;
}

const COLLECTION_NAMES = new Map([
  ["set", "Set"],
  ["map", "Map"],
]);
/** zod copies its output through JSON, so a collection goes through as an index under this key. */
const MARK = "\0collection";
/** An id only names a type, and zod refuses a whole schema in which two parts have the same one. */
const METADATA_WITHOUT_IDS = {
  get: (part: { meta?(): object }): object => ({ ...part.meta?.(), id: undefined }),
};
const JUST_NOW_MS = 1000;

/** zod does not visit the members of a Set or a Map, so each is converted as a schema of its own. */
export function zodJsonSchema(
  schema: StandardSchema,
  convert: (schema: StandardSchema, options: Record<string, unknown>) => JsonSchema,
  members = new Map<StandardSchema, JsonSchema>(),
): JsonSchema {
  const memberOf = (member: StandardSchema): JsonSchema => {
    const known = members.get(member);
    if (known) return known;
    // Listed before it is filled, as a member may contain its own collection.
    const json: JsonSchema = {};
    members.set(member, json);
    return Object.assign(json, zodJsonSchema(member, convert, members));
  };
  const collections: Collection[] = [];
  const options = {
    // Left to itself, zod refuses a whole schema for one field that JSON cannot hold.
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }: Visited) {
      const { def } = zodSchema._zod;
      const { type, keyType, valueType } = def;
      if ("defaultValue" in def && defaultVaries(def)) delete jsonSchema.default;
      if (type === "catch" && !isJson(jsonSchema.default)) delete jsonSchema.default;
      if (type === "literal" && def.values?.every((value) => typeof value === "bigint"))
        jsonSchema.type = "bigint";
      if (TYPES_BEYOND_JSON.has(type)) jsonSchema.type = TYPES_BEYOND_JSON.get(type);
      if (def.out && checksTextAgain(def)) {
        const { $schema: _dialect, ...later } = memberOf(def.out);
        Object.assign(jsonSchema, { ...later, ...jsonSchema });
      }
      const name = COLLECTION_NAMES.get(type);
      if (!name) return;
      const parts = [keyType, valueType].filter((part) => part !== undefined);
      jsonSchema[MARK] = collections.push({ name, members: parts.map(memberOf) }) - 1;
    },
  };
  let json: JsonSchema;
  try {
    json = convert(schema, options);
  } catch (error) {
    if (!String(error).includes("Duplicate schema id")) throw error;
    json = convert(schema, { ...options, metadata: METADATA_WITHOUT_IDS });
  }
  if (collections.length === 0) return json;
  return JSON.parse(JSON.stringify(json), (_key, value: JsonSchema | null) => {
    if (value?.[MARK] === undefined) return value;
    // zod writes any Set or Map that is a default as `{}`.
    const { [MARK]: index, default: _default, ...rest } = value;
    return { ...rest, [COLLECTION]: collections[Number(index)] };
  });
}

/** zod writes an optional schema as it does a required one. */
export function asResult(schema: StandardSchema, json: JsonSchema): JsonSchema {
  return Reflect.get(schema, "_zod")?.optout === "optional" ? { ...json, [OR_UNDEFINED]: true } : json;
}

/** As in `z.string().trim().pipe(z.email())`, of which zod shows only the first end. */
function checksTextAgain({ in: first, out, transform }: Definition): boolean {
  return (
    !transform && first?._zod.def.type === "string" && ["string", "enum"].includes(out?._zod.def.type ?? "")
  );
}

/** zod hides whether a default is a function, so this goes by two of its values. */
function defaultVaries(def: Definition): boolean {
  const [first, second] = [def.defaultValue, def.defaultValue];
  if (first instanceof Date) return first !== second;
  // Two readings of the clock are often the same.
  const time = typeof first === "string" ? Date.parse(first) : first;
  return (
    (typeof time === "number" && Math.abs(time - Date.now()) < JUST_NOW_MS) || !Bun.deepEquals(first, second)
  );
}

function isJson(value: unknown): boolean {
  try {
    JSON.stringify(value);
    return true;
  } catch {
    return false;
  }
}
