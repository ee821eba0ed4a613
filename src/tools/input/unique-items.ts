import { isObject, tagOf } from "../values";

/** Gives equal values one short name, so that a part is read once however often or deep it is held. */
export class ValueNames {
  readonly #byValue = new Map<object, string>();
  readonly #byText = new Map<string, string>();

  areUnique(items: readonly unknown[]): boolean {
    return new Set(Array.from(items, (item) => this.#nameOf(item))).size === items.length;
  }

  #nameOf(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    // Writing decimal digits takes quadratic time.
    if (!isObject(value)) return typeof value === "bigint" ? `${value.toString(16)}n` : String(value);
    return this.#byValue.getOrInsertComputed(value, () => {
      // A value that contains itself meets this name on the way round.
      this.#byValue.set(value, `@${this.#byValue.size}`);
      return this.#byText.getOrInsertComputed(this.#textOf(value), () => `#${this.#byText.size}`);
    });
  }

  #textOf(value: object): string {
    const tag = tagOf(value);
    const list = (values: Iterable<unknown>): string =>
      `${tag}[${Array.from(values, (one) => this.#nameOf(one))}]`;
    if (Array.isArray(value) || value instanceof Map || value instanceof Set) return list(value);
    if (value instanceof ArrayBuffer) return tag + new Uint8Array(value).toBase64();
    if (ArrayBuffer.isView(value)) {
      const { buffer, byteOffset, byteLength } = value;
      return list([
        byteLength === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + byteLength),
      ]);
    }
    if ("toJSON" in value && typeof value.toJSON === "function") return list([value.toJSON()]);
    if (tag !== "Object") return list([isObject(value.valueOf()) ? String(value) : value.valueOf()]);
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    return list(fields.sort(([a], [b]) => (a < b ? -1 : 1)).flat());
  }
}
