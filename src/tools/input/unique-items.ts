import { type Fields, isObject, tagOf } from "../values";

/** A text up to this long is its own name. */
const MAX_NAME_CHARS = 256;

/** Gives equal values one short name, so that a part is read once however often or deep it is held. */
export class ValueNames {
  readonly #byValue = new Map<object, string>();
  readonly #byText = new Map<string, string>();

  areUnique(items: readonly unknown[]): boolean {
    return new Set(Array.from(items, (item) => this.#nameOf(item))).size === items.length;
  }

  #nameOf(value: unknown): string {
    if (typeof value === "string") return `"${value.length}:${value}`;
    // Writing decimal digits takes quadratic time.
    if (!isObject(value)) return typeof value === "bigint" ? `${value.toString(16)}n` : String(value);
    let name = this.#byValue.get(value);
    if (name === undefined) {
      // A value that contains itself meets this name on the way round.
      this.#byValue.set(value, `@${this.#byValue.size}`);
      const text = this.#textOf(value);
      name = text.length <= MAX_NAME_CHARS ? text : this.#byText.getOrInsert(text, `#${this.#byText.size}`);
      this.#byValue.set(value, name);
    }
    return name;
  }

  #textOf(value: Fields): string {
    if (Array.isArray(value)) return this.#listText(value);
    const tag = tagOf(value);
    if (tag !== "Object" || typeof value.toJSON === "function")
      return tag + this.#listText(contentsOf(value));
    let text = "{";
    for (const key of Object.keys(value).sort())
      if (value[key] !== undefined) text += `${this.#nameOf(key)}${this.#nameOf(value[key])},`;
    return `${text}}`;
  }

  #listText(items: Iterable<unknown>): string {
    let text = "[";
    for (const item of items) text += `${this.#nameOf(item)},`;
    return `${text}]`;
  }
}

function contentsOf(value: object): Iterable<unknown> {
  if (value instanceof Map || value instanceof Set) return value;
  if (value instanceof ArrayBuffer) return [new Uint8Array(value).toBase64()];
  if (ArrayBuffer.isView(value)) {
    const { buffer, byteOffset, byteLength } = value;
    return [byteLength === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + byteLength)];
  }
  if ("toJSON" in value && typeof value.toJSON === "function") return [value.toJSON()];
  return isObject(value.valueOf()) ? [String(value), { ...value }] : [value.valueOf()];
}
