import { clip } from "../../display/clip";
import { type Fields, isFields } from "../../tools/values";
import { stringifyJson } from "../json";
import { isOn } from "./document";

/** How one named value is written, in the specification's words. */
export interface Serialization {
  readonly name: string;
  readonly style: string;
  readonly explode: boolean;
  readonly allowReserved: boolean;
}

export type Pair = [name: string, value: string];
type Encode = (text: string) => string;

const MAX_NAME_CHARS = 1024;
const DELIMITERS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|" };

export function serializationOf(name: string, fields: Fields, defaultStyle: string): Serialization {
  const style = String(fields.style ?? defaultStyle);
  const explode = isOn(fields.explode ?? style === "form");
  return { name, style, explode, allowReserved: isOn(fields.allowReserved) };
}

/** A form's field goes by its style if its encoding has one of these, and else by its content type. */
export function isStyled(encoding: Fields): boolean {
  return ["style", "explode", "allowReserved"].some((keyword) => keyword in encoding);
}

export const percentEncode: Encode = (text) => encodeURIComponent(text.toWellFormed());

/**
 * Leaves the reserved characters as they are, but for those that would end or change the value.
 * `;` is one of those, since some servers split a query on it as on `&`.
 */
const encodeUnlessReserved: Encode = (text) =>
  percentEncode(text).replace(/%(?:3A|2F|3F|40|24|2C|25(?=[\dA-Fa-f]{2}))/g, decodeURIComponent);

export function scalarText(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (value instanceof Uint8Array) return value.toBase64();
  return typeof value === "object" ? stringifyJson(value) : String(value);
}

/** The `simple`, `label` and `matrix` styles, for paths and headers. */
export function inlineText({ name, style, explode }: Serialization, value: unknown, encode: Encode): string {
  const items = itemsOf(value, explode, encode);
  if (style === "simple") return items.join(",");
  if (style === "label") return `.${items.join(explode ? "." : ",")}`;
  if (explode && isRecord(value)) return items.map((item) => `;${item}`).join("");
  return (explode ? items : [items.join(",")])
    .map((item) => `;${encode(name)}${item && "="}${item}`)
    .join("");
}

/** The `form`, delimited and `deepObject` styles, percent-encoded for queries, cookies and form bodies. */
export function pairsOf(serialization: Serialization, value: unknown): Pair[] {
  const encode = serialization.allowReserved ? encodeUnlessReserved : percentEncode;
  return styledPairs(serialization, value, percentEncode, encode);
}

/** The same styles for a multipart form, which has no escapes. */
export function plainPairsOf(serialization: Serialization, value: unknown): Pair[] {
  return styledPairs(serialization, value, String, String);
}

function styledPairs(
  serialization: Serialization,
  value: unknown,
  encodeName: Encode,
  encode: Encode,
): Pair[] {
  const { name, style, explode } = serialization;
  const pair = (key: string, item: unknown): Pair => [encodeName(key), encode(scalarText(item))];
  if (value === null || value === undefined) return [];
  if (style === "deepObject") return flattened(name, value).map(([key, item]) => pair(key, item));
  const repeated = (key: string, items: unknown) => [items].flat().map((item) => pair(key, item));
  if (explode && isRecord(value)) return entriesOf(value).flatMap(([key, item]) => repeated(key, item));
  if (explode && Array.isArray(value)) return repeated(name, value);
  if (!isRecord(value) && !Array.isArray(value)) return [pair(name, value)];

  const delimiter = DELIMITERS[style] ?? ",";
  const separator = delimiter === "," ? delimiter : encodeName(delimiter);
  const items = itemsOf(value, false, (item) => {
    const text = encode(item).replaceAll(",", encodeName(","));
    if (!text.includes(separator)) return text;
    throw new TypeError(
      `An item of ${name} contains "${delimiter}", which separates its items. Leave it out.`,
    );
  });
  return items.length ? [[encodeName(name), items.join(separator)]] : [];
}

export function joinPairs(pairs: readonly Pair[], separator: string): string {
  return pairs.map((pair) => pair.join("=")).join(separator);
}

function itemsOf(value: unknown, explode: boolean, encode: Encode): string[] {
  const text = (item: unknown) => encode(scalarText(item));
  if (!isRecord(value)) return (Array.isArray(value) ? value : [value]).map(text);
  const entries = entriesOf(value).map((entry) => entry.map(text));
  return explode ? entries.map((entry) => entry.join("=")) : entries.flat();
}

/** The specification stops at one level. Deeper ones are written as servers read them: `a[b][0]=1`. */
function flattened(name: string, value: unknown): [string, unknown][] {
  // Each value repeats all the keys above it.
  if (name.length > MAX_NAME_CHARS)
    throw new RangeError(`The name ${clip(name, 40)} is over the limit of ${MAX_NAME_CHARS} characters.`);
  if (!isRecord(value) && !Array.isArray(value)) return [[name, value]];
  return entriesOf(value).flatMap(([key, item]) => flattened(`${name}[${key}]`, item));
}

function entriesOf(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
}

export function isRecord(value: unknown): value is Fields {
  return isFields(value) && !(value instanceof Uint8Array);
}
