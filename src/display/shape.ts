import { ToolImage } from "../tools/image";
import { type Fields, tagOf } from "../tools/values";
import { clip } from "./clip";
import { areNumbered, isFieldName } from "./field-names";
import { isPlainObject } from "./readable";

const MAX_LENGTH = 1_200;
const MAX_DEPTH = 5;
const MAX_FIELDS = 40;
/** How many values are looked at for one place in the shape, and for the whole of it. */
const MAX_SAMPLES = 6;
const MAX_VISITS = 1_000;
/** This many keys that all hold the same kind of object make a table, whatever the keys look like. */
const TABLE_OF_OBJECTS = 3;

/** A value's keys and types, written as TypeScript, with none of its values. */
export function shapeOf(value: unknown): string {
  try {
    let shape = new Shaper().union([value], MAX_DEPTH);
    // All of the outer keys help more than the inside of the first few.
    for (let depth = MAX_DEPTH - 1; depth > 0 && shape.length > MAX_LENGTH; depth--) {
      const shallower = new Shaper().union([value], depth);
      // But `object[]` says less than the start of a wide record.
      if (shallower.length < MAX_LENGTH / 4) break;
      shape = shallower;
    }
    return clip(shape, MAX_LENGTH);
  } catch {
    // A getter or a proxy threw.
    return "unknown";
  }
}

class Shaper {
  #visits = 0;
  readonly #keys = new Map<Fields, string[]>();

  /** The type that covers all of `values`. */
  union(values: readonly unknown[], depth: number): string {
    return this.#members(values, depth).join(" | ") || "unknown";
  }

  #members(values: readonly unknown[], depth: number): string[] {
    this.#visits += values.length;
    const inner = this.#visits > MAX_VISITS ? -1 : depth - 1;
    const records: Fields[] = [];
    const arrays: unknown[][] = [];
    const others = new Set<string>();
    for (const value of values) {
      if (typeof value !== "object" || value === null) others.add(value === null ? "null" : typeof value);
      else if (Array.isArray(value)) arrays.push(value);
      else if (value instanceof ToolImage) records.push(value.placeholder);
      else if (isPlainObject(value) || tagOf(value) === "Object") records.push(value as Fields);
      else others.add(this.#builtin(value, inner));
    }
    return [
      ...(records.length > 0 ? [inner < 0 ? "object" : this.#record(records, inner)] : []),
      ...(arrays.length > 0 ? [inner < 0 ? "unknown[]" : this.#array(arrays, inner)] : []),
      ...others,
    ];
  }

  #builtin(value: object, depth: number): string {
    const of = (items: IteratorObject<unknown>) => this.union(items.take(MAX_SAMPLES).toArray(), depth);
    if (depth >= 0 && value instanceof Map) return `Map<${of(value.keys())}, ${of(value.values())}>`;
    if (depth >= 0 && value instanceof Set) return `Set<${of(value.values())}>`;
    return tagOf(value);
  }

  #array(arrays: readonly unknown[][], depth: number): string {
    const members = this.#members(sample(arrays.flatMap(sample)), depth);
    return members.length > 1 ? `(${members.join(" | ")})[]` : `${members[0] ?? ""}[]`;
  }

  #record(records: readonly Fields[], depth: number): string {
    const columns = new Map<string, unknown[]>();
    for (const record of records) {
      for (const key of this.#keysOf(record)) {
        const column = columns.get(key) ?? [];
        column.push(record[key]);
        columns.set(key, column);
      }
    }
    const keys = [...columns.keys()];
    if (keys.length === 0) return "{}";
    // A spreadsheet's headings have spaces, as people's names do, but every row has them.
    const isField = (key: string): boolean =>
      isFieldName(
        records.length > 1 && columns.get(key)?.length === records.length ? key.replaceAll(" ", "") : key,
      );
    const names = this.#isTable(keys, columns, isField) ? [] : keys.filter(isField);

    const fields = names.slice(0, MAX_FIELDS).map((key) => {
      const column = columns.get(key) ?? [];
      const name = /[@ -]/.test(key) ? `"${key}"` : key;
      return `${name}${column.length < records.length ? "?" : ""}: ${this.union(column, depth)}`;
    });
    if (names.length > MAX_FIELDS) fields.push("…");
    for (const name of names) columns.delete(name);
    if (columns.size > 0)
      fields.push(`[key: string]: ${this.union(sample([...columns.values()].flat()), depth)}`);
    return `{ ${fields.join(", ")} }`;
  }

  /** Whether the keys are data, as in an object keyed by user name. */
  #isTable(
    keys: readonly string[],
    columns: Map<string, unknown[]>,
    isField: (key: string) => boolean,
  ): boolean {
    if (areNumbered(keys)) return true;
    const kinds = new Set(columns.values().map(([first]) => this.#kindOf(first)));
    if (kinds.size > 1) return false;
    const holdsObjects = kinds.values().some((kind) => kind.startsWith("{"));
    if (keys.length >= (holdsObjects ? TABLE_OF_OBJECTS : MAX_FIELDS)) return true;
    return keys.filter(isField).length <= keys.length / 2;
  }

  #kindOf(value: unknown): string {
    if (typeof value !== "object" || value === null || !isPlainObject(value)) return typeof value;
    return `{${this.#keysOf(value).slice(0, MAX_SAMPLES)}`;
  }

  /** Listing keys is the one step whose cost follows the value's size, so it is done once an object. */
  #keysOf(record: Fields): string[] {
    const keys = this.#keys.get(record) ?? Object.keys(record).slice(0, MAX_FIELDS + 1);
    this.#keys.set(record, keys);
    return keys;
  }
}

/** A few items, spread from the first to the last. */
function sample(items: readonly unknown[]): readonly unknown[] {
  if (items.length <= MAX_SAMPLES) return items;
  const step = (items.length - 1) / (MAX_SAMPLES - 1);
  return Array.from({ length: MAX_SAMPLES }, (_, index) => items[Math.round(index * step)]);
}
