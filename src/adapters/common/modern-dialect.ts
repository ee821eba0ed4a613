import { listOf, namesOf, readKeywords } from "../../tools/schema/keywords";
import {
  ANYTHING,
  COUNT_KEYWORDS,
  LIST_KEYWORDS,
  RANGE_KEYWORDS,
  SINGLE_KEYWORDS,
} from "../../tools/schema/node";
import type { JsonSchema } from "../../tools/types";
import { isFields } from "../../tools/values";

/** Gives a keyword's value in a valid form, or nothing if it has none. */
type Mend = (held: unknown) => unknown;

/** Under these, a key such as `default` is a name and not a keyword. */
export const BY_NAME = [
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependencies",
  "$defs",
  "definitions",
];
/** A step of a pointer. One that goes by name comes with the name, which is then taken for no keyword. */
const POINTER_STEP = new RegExp(
  `/(?:(?:${[...BY_NAME, "schemas"].map(RegExp.escape).join("|")})/)?[^/]*`,
  "g",
);

const subschema: Mend = (held) =>
  isFields(held) ? inModernDialect(held) : typeof held === "boolean" ? held : undefined;
const list: Mend = (held) => listOf(held)?.map((one) => subschema(one) ?? {});
const names: Mend = (held) => (Array.isArray(held) ? namesOf(held) : undefined);
const inEach =
  (mend: Mend): Mend =>
  (held) =>
    isFields(held)
      ? Object.fromEntries(Object.entries(held).map(([key, one]) => [key, mend(one) ?? {}]))
      : undefined;
const byName = inEach(subschema);
const only =
  (fits: (held: unknown) => boolean): Mend =>
  (held) =>
    fits(held) ? held : undefined;
const each = (keywords: readonly string[], mend: Mend) => keywords.map((keyword) => [keyword, mend] as const);

const MENDS = new Map<string, Mend>([
  ...each([...SINGLE_KEYWORDS, "contentSchema"], subschema),
  ...each(LIST_KEYWORDS, list),
  ...each(BY_NAME, byName),
  ["dependencies", inEach((held) => names(held) ?? subschema(held))],
  // Servers made from an OpenAPI document keep their definitions here.
  ["components", (held) => (isFields(held) ? { ...held, schemas: byName(held.schemas) } : held)],
  ...each(
    ["title", "description", "format", "pattern"],
    only((held) => typeof held === "string"),
  ),
  ...each(
    ["uniqueItems", "deprecated", "readOnly", "writeOnly"],
    only((held) => typeof held === "boolean"),
  ),
  ...each(["enum", "examples"], only(Array.isArray)),
  // These are written again from what validation reads.
  ...each(["type", ...RANGE_KEYWORDS, ...COUNT_KEYWORDS], () => undefined),
  ["required", names],
]);

/** A schema as 2020-12 writes it, less the common malformed keywords. For either, a provider refuses the request. */
export function inModernDialect({ $schema, additionalItems, ...given }: JsonSchema): JsonSchema {
  if (Array.isArray(given.items)) Object.assign(given, { prefixItems: given.items, items: additionalItems });
  const { kinds, bounds } = readKeywords(given, () => ANYTHING);
  const entries = Object.entries(given).map(([key, held]) => [
    key,
    MENDS.has(key) ? MENDS.get(key)?.(held) : held,
  ]);
  const schema: JsonSchema = {
    ...(kinds && { type: kinds.length === 1 ? kinds[0] : kinds }),
    ...Object.fromEntries(entries.filter(([, held]) => held !== undefined)),
    ...bounds,
  };
  if (typeof schema.$ref === "string") schema.$ref = withModernSteps(schema.$ref);
  // OpenAI refuses an array with no `items`.
  if (kinds?.includes("array") && !("unevaluatedItems" in schema)) schema.items ??= {};
  return schema;
}

function withModernSteps(pointer: string): string {
  return pointer.replace(POINTER_STEP, (step, at: number) => {
    if (step === "/additionalItems") return "/items";
    return /^\/items\/\d+(\/|$)/.test(pointer.slice(at)) ? "/prefixItems" : step;
  });
}
