import { type Fields, isFields } from "../../tools/values";
import { stringifyJson } from "../json";
import type { RequestBody } from "./body";
import { fieldsOf, textOf } from "./document";
import type { EncodedBody } from "./encode-body";
import { checkFieldKeys, declaredType, fieldText } from "./form-field";
import { kindOf, labelFor } from "./media";
import { isStyled, plainPairsOf, scalarText, serializationOf } from "./styles";

interface Part {
  readonly name: string;
  readonly filename: string | undefined;
  readonly type: string;
  readonly content: unknown;
}

/** Not by `FormData`, which can give a part a content type only by making a file of it. */
export function encodeMultipart(body: RequestBody, form: Fields): EncodedBody {
  const boundary = crypto.randomUUID();
  const chunks = Object.entries(form)
    .flatMap(([name, value]) => {
      const parts = partsOf(body, name, value);
      const names = parts.map((part) => part.name);
      checkFieldKeys(body, form, name, names);
      return parts;
    })
    .flatMap((part) => [
      Buffer.from(`--${boundary}\r\n${headersOf(part)}\r\n\r\n`),
      part.content instanceof Uint8Array ? part.content : Buffer.from(scalarText(part.content)),
      Buffer.from("\r\n"),
    ]);
  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    bytes: Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)]),
  };
}

export function isNamedFile(value: unknown): value is Fields {
  return isFields(value) && "filename" in value && "data" in value;
}

/** A list gives a part for each item, unless the document asks for it as JSON. */
function partsOf(
  { encoding, files, listers, possibleFiles, untyped }: RequestBody,
  name: string,
  value: unknown,
): Part[] {
  const fields = fieldsOf(encoding[name]);
  const declared = declaredType(fields);
  const isJson = kindOf(declared) === "json" && !files.has(name) && !isStyled(fields);
  const isFile = (item: unknown) => {
    if (files.has(name) || item instanceof Uint8Array) return true;
    if (isJson) return false;
    // Such a field may also hold a plain value, so a file needs one more sign.
    if (!isFields(item)) return untyped.has(name) && declared !== "";
    return (untyped.has(name) || possibleFiles.has(name) || !listers.has(name)) && isNamedFile(item);
  };
  const items = (Array.isArray(value) && !isJson ? value : [value]).filter(
    (item) => item !== null && item !== undefined,
  );
  if (isStyled(fields) && !items.some(isFile)) {
    const pairs = plainPairsOf(serializationOf(name, fields, "form"), value);
    return pairs.map(([name, content]) => ({ name, filename: undefined, type: "", content }));
  }
  return items.map((item): Part => {
    if (isFile(item)) {
      const { filename, type, data } =
        isFields(item) && "filename" in item ? item : { filename: name, type: "", data: item };
      const fileType = textOf(type) || declared || "application/octet-stream";
      return { name, filename: String(filename), type: fileType, content: data };
    }
    const type = declared || (typeof item === "object" ? "application/json" : "");
    const content = isJson ? stringifyJson(item) : fieldText(name, type, item);
    return { name, filename: undefined, type, content };
  });
}

function headersOf({ name, filename, type, content }: Part): string {
  if (/[^\x20-\x7e]/.test(type)) throw new TypeError(`The type of ${name} must be one such as "image/png".`);
  const file = filename === undefined ? "" : `; filename=${quoted(filename)}`;
  return `Content-Disposition: form-data; name=${quoted(name)}${file}${type && `\r\nContent-Type: ${labelFor(type, content)}`}`;
}

/** As browsers escape a name. A backslash too, since to many servers it escapes the closing quote. */
function quoted(text: string): string {
  return `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
}
