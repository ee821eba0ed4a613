import { type Fields, isFields } from "../../tools/values";
import { lineOfFault } from "./syntax-line";

// Real documents break the specification, so each field is checked where it is read.
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === "string" ? value.trim() : "");
/** Authors write `yes` and `"true"` too, which arrive as text. */
export const isOn = (value: unknown): boolean =>
  value === true || (typeof value === "string" && /^(true|yes|on)$/i.test(value));
export const typesOf = ({ type }: Fields): unknown[] => (type === undefined ? [] : [type].flat());

/** Reads an OpenAPI document from JSON or YAML text. */
export function parseOpenApi(text: string): Fields {
  const format = /^\s*(\{|\/[/*])/.test(text) ? "JSON" : "YAML";
  let parsed: unknown;
  try {
    parsed = format === "JSON" ? Bun.JSONC.parse(text) : Bun.YAML.parse(text);
  } catch (cause) {
    const { message } = cause as SyntaxError;
    const line = lineOfFault(text, format);
    const place = line ? ` at line ${line}` : "";
    throw new SyntaxError(`The OpenAPI document is not valid ${format}${place}: ${message}`);
  }
  // A closing `---` makes an empty second document.
  const documents = Array.isArray(parsed) ? parsed.filter((document) => document !== null) : [];
  return checkedDocument(documents.length === 1 ? documents[0] : parsed);
}

export function checkedDocument(document: unknown): Fields {
  const isHandle = [Promise, URL, Blob, Response, Uint8Array].some((kind) => document instanceof kind);
  if (isHandle || (typeof document === "string" && /^\S+$/.test(document))) {
    throw new TypeError(
      "This is not an OpenAPI document. Pass its text or its parsed value: no file or URL is read here.",
    );
  }
  const { openapi, swagger } = fieldsOf(document);
  if (swagger !== undefined) {
    throw new TypeError("This is a Swagger 2.0 document. Convert it to OpenAPI 3.0 or 3.1 first.");
  }
  if (!isFields(document) || openapi === undefined) {
    throw new TypeError(
      'This is not an OpenAPI document: it needs a top-level field such as "openapi": "3.1.0".',
    );
  }
  // YAML reads an unquoted 3.0 as the number 3.
  if (!/^3(\.[01](\.|$)|$)/.test(String(openapi))) {
    throw new TypeError(`OpenAPI ${openapi} is not supported: the document must be 3.0 or 3.1.`);
  }
  return document;
}

/** Each property, with every schema that the parts give it, in their order. */
export function propertiesOf(parts: readonly Fields[]): Map<string, unknown[]> {
  const properties = new Map<string, unknown[]>();
  for (const [name, schema] of parts.flatMap((part) => Object.entries(fieldsOf(part.properties)))) {
    properties.set(name, [...(properties.get(name) ?? []), schema]);
  }
  return properties;
}
