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

const subschema: Mend = (held) =>
  isFields(held) ? inModernDialect(held) : typeof held === "boolean" ? held : undefined;
const list: Mend = (held) => listOf(held)?.map((one) => subschema(one) ?? {});
const byName: Mend = (held) =>
  isFields(held)
    ? Object.fromEntries(Object.entries(held).map(([key, one]) => [key, subschema(one) ?? {}]))
    : undefined;
const names: Mend = (held) => (Array.isArray(held) ? namesOf(held) : undefined);
const only =
  (fits: (held: unknown) => boolean): Mend =>
  (held) =>
    fits(held) ? held : undefined;
const each = (keywords: readonly string[], mend: Mend) => keywords.map((keyword) => [keyword, mend] as const);

const MENDS = new Map<string, Mend>([
  ...each(SINGLE_KEYWORDS, subschema),
  ...each(LIST_KEYWORDS, list),
  ...each(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"], byName),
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
  if (typeof schema.$ref === "string")
    schema.$ref = schema.$ref
      .replace(/\/items(?=\/\d+(\/|$))/g, "/prefixItems")
      .replace(/\/additionalItems\b/g, "/items");
  // OpenAI refuses an array with no `items`.
  if (kinds?.includes("array") && !("unevaluatedItems" in schema)) schema.items ??= {};
  return schema;
}
