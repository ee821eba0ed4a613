import { type Fields, isObject } from "../../tools/values";
import type { RequestBody } from "./body";
import { textOf } from "./document";
import { checkKeys } from "./keys";
import { holdsJson } from "./media";
import { scalarText } from "./styles";

/** The first content type that a field's encoding names. Empty if that is a range, or there is none. */
export function declaredType(encoding: Fields): string {
  const [first = ""] = textOf(encoding.contentType).split(",");
  return first.includes("*") ? "" : first.trim();
}

/** A field counts as a sibling if the document names it or the form holds it. */
export function checkFieldKeys(
  body: RequestBody,
  form: Fields,
  name: string,
  names: readonly string[],
): void {
  const isField = (other: string) =>
    body.listers.has(other) || Object.hasOwn(body.encoding, other) || Object.hasOwn(form, other);
  checkKeys({ name, key: `body.${name}`, lists: body.listers.get(name) ?? (() => false) }, names, {
    noun: "field",
    keyOf: (other) => (isField(other) ? `body.${other}` : undefined),
  });
}

/** An object is written as JSON, so it must not go out labelled as XML or the like. */
export function fieldText(name: string, type: string, value: unknown): string {
  const isStructured = isObject(value) && !(value instanceof Uint8Array);
  if (isStructured && type && !holdsJson(type)) {
    throw new TypeError(
      `${name} is to be sent as ${type}, which cannot be written from an object. Pass text, or leave it out.`,
    );
  }
  return scalarText(value);
}
