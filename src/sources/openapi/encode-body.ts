import { type Fields, isFields } from "../../tools/values";
import { stringifyJson } from "../json";
import type { RequestBody } from "./body";
import { fieldsOf } from "./document";
import { checkFieldKeys, declaredType, fieldText } from "./form-field";
import { kindOf, labelFor } from "./media";
import { encodeMultipart, isNamedFile } from "./multipart";
import { isRecord, isStyled, joinPairs, pairsOf, serializationOf } from "./styles";

export interface EncodedBody {
  readonly contentType: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** The type that `value` is checked against and sent as. `fits` tells whether a type's schema takes it. */
export function bodyFor(
  body: RequestBody,
  value: unknown,
  fits: (type: RequestBody) => boolean,
): RequestBody {
  if (!body.forFiles || !isFields(value)) return body;
  const { form, fileFields, instead } = body.forFiles;
  const givesFile = (name: string, item: unknown): boolean => {
    if (item instanceof Uint8Array) return true;
    const isRecord = instead.get(name) === "record";
    if (isNamedFile(item)) return item.data instanceof Uint8Array || !isRecord;
    // A file that lacks its `filename` must be refused, not sent as JSON.
    if (isFields(item)) return item.data instanceof Uint8Array && !isRecord && form.files.has(name);
    return typeof item === "string" && form.files.has(name) && !instead.has(name);
  };
  const hasFile = fileFields.some((name) => [value[name]].flat().some((item) => givesFile(name, item)));
  return hasFile || (carries(form, value) && !fits(body) && fits(form)) ? form : body;
}

/** An open schema takes any mistake, a file field would upload an address, and a `null` or empty list is dropped. */
function carries(form: RequestBody, value: Fields): boolean {
  const fields = Object.entries(value);
  const arrives = (items: unknown[]) => items.length > 0 && !items.includes(null);
  return (
    fields.length > 0 &&
    fields.every(([name, item]) => form.listers.has(name) && !form.files.has(name) && arrives([item].flat()))
  );
}

export function encodeBody(body: RequestBody, value: unknown): EncodedBody {
  const { kind, mediaType } = body;
  if (kind === "json" && !(value instanceof Uint8Array)) return encoded(mediaType, stringifyJson(value));
  if (kind === "form" && isFields(value)) return encoded(mediaType, formText(body, value));
  if (kind === "multipart") {
    if (isRecord(value)) return encodeMultipart(body, value);
    throw new TypeError(
      "body is sent as a form, so it must be an object of fields, such as { file: bytes }.",
    );
  }
  return encoded(mediaType, value instanceof Uint8Array ? value : fieldText("body", mediaType, value));
}

function encoded(mediaType: string, data: string | Uint8Array): EncodedBody {
  return { contentType: labelFor(mediaType, data), bytes: Buffer.from(data) };
}

function formText(body: RequestBody, form: Fields): string {
  const pairs = Object.entries(form).flatMap(([name, value]) => {
    const fields = fieldsOf(body.encoding[name]);
    const serialization = serializationOf(name, fields, "form");
    if (isStyled(fields) || value === null) {
      const styled = pairsOf(serialization, value);
      const names = styled.map(([key]) => decodeURIComponent(key));
      checkFieldKeys(body, form, name, names);
      return styled;
    }
    const type = declaredType(fields);
    if (kindOf(type) === "json") return pairsOf(serialization, stringifyJson(value));
    return pairsOf(
      serialization,
      [value].flat().map((item) => fieldText(name, type, item)),
    );
  });
  return joinPairs(pairs, "&");
}
