import type { EncodedBody, RequestBody } from "./body";
import { type Fields, fieldsOf, isFields, textOf } from "./document";
import { stringifyJson } from "./json";
import { kindOf } from "./media";
import { scalarText } from "./styles";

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
    .flatMap(([name, value]) => partsOf(body, name, value))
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

/** A list gives a part for each item, unless the document asks for it as JSON. */
function partsOf({ encoding, files }: RequestBody, name: string, value: unknown): Part[] {
  const [first = ""] = textOf(fieldsOf(encoding[name]).contentType).split(",");
  const declared = first.includes("*") ? "" : first.trim();
  const isJson = kindOf(declared) === "json" && !files.has(name);
  const items = Array.isArray(value) && !isJson ? value : [value];
  return items
    .filter((item) => item !== null && item !== undefined)
    .map((item): Part => {
      if (files.has(name) || item instanceof Uint8Array) {
        const { filename, type, data } =
          isFields(item) && "filename" in item ? item : { filename: name, type: "", data: item };
        const fileType = textOf(type) || declared || "application/octet-stream";
        return { name, filename: String(filename), type: fileType, content: data };
      }
      const type = declared || (typeof item === "object" ? "application/json" : "");
      return { name, filename: undefined, type, content: isJson ? stringifyJson(item) : item };
    });
}

function headersOf({ name, filename, type }: Part): string {
  if (/[^\x20-\x7e]/.test(type)) throw new TypeError(`The type of ${name} must be one such as "image/png".`);
  const file = filename === undefined ? "" : `; filename=${quoted(filename)}`;
  return `Content-Disposition: form-data; name=${quoted(name)}${file}${type && `\r\nContent-Type: ${type}`}`;
}

/** As browsers escape a name. A backslash too, since to many servers it escapes the closing quote. */
function quoted(text: string): string {
  return `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
}
