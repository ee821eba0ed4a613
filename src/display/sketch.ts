import { isObject } from "../tools/values";
import { clip } from "./clip";
import { Items, readable } from "./readable";

/** A value, measured as JSON, with as much of its inside as a text within the cap could show. */
export interface Sketch {
  /** The whole value. Missing if it is longer than the cap. */
  readonly json: string | undefined;
  /** The length of `json`, or one more than the cap. */
  readonly size: number;
  readonly kind: "scalar" | "string" | "list" | "record";
  readonly text: string;
  readonly parts: readonly Part[];
  /** How many items or fields there are, in `parts` or not. */
  readonly count: number;
}

export interface Part {
  /** `"key":` for a field, and empty for an item. */
  readonly label: string;
  readonly value: Sketch;
}

/** Keeps the walks off the end of the stack. */
export const MAX_DEPTH = 1_500;
/** In characters. An item that gets less than this says too little to be worth showing. */
export const MIN_ITEM = 200;
/** In characters. Counts, flags and cursors are this small, and are kept before anything else. */
const SMALL_FIELD = 100;

/**
 * Once this many times the cap in values have been read, long lists are read only as far as the least room shows.
 * Short lists, which may be shown whole beside them, have as much again.
 */
const EFFORT = 8;

const NO_PARTS: readonly Part[] = [];

/** Reads each object once, however often it is shared, so the cost is at most linear. */
export class Sketcher {
  readonly #cap: number;
  readonly #done = new Map<unknown, Sketch>();
  /** The objects being read, each with the length of its path. */
  readonly #open = new Map<unknown, number>();
  readonly #path: (string | number)[] = [];
  #valuesRead = 0;

  constructor(cap: number) {
    this.#cap = cap;
  }

  sketch(value: unknown): Sketch {
    const costly = typeof value === "string" ? value.length > MIN_ITEM : typeof value === "object" && value;
    if (!costly) return this.#read(value);
    const known = this.#done.get(value);
    if (known) return known;
    const depth = this.#open.get(value);
    if (depth !== undefined) return this.#read(`[circular: ${this.#pathTo(depth)}]`);
    if (this.#path.length > MAX_DEPTH) return this.#read("[nested too deeply]");

    this.#open.set(value, this.#path.length);
    const sketch = this.#read(value);
    this.#open.delete(value);
    this.#done.set(value, sketch);
    return sketch;
  }

  #read(value: unknown): Sketch {
    this.#valuesRead++;
    const form = readable(value);
    if (typeof form === "string") {
      return this.#make("string", form.length > this.#cap ? undefined : JSON.stringify(form), form);
    }
    if (form === null || typeof form !== "object") return this.#make("scalar", String(form), "");
    return form instanceof Items ? this.#list(form) : this.#record(form);
  }

  #list({ count, values }: Items): Sketch {
    const parts: Part[] = [];
    let shown = 0;
    const maxValuesRead = (count > MIN_ITEM ? 1 : 2) * EFFORT * this.#cap;
    for (const item of values) {
      if (shown > (this.#valuesRead > maxValuesRead ? MIN_ITEM : this.#cap)) break;
      const value = this.#child(parts.length, item);
      parts.push({ label: "", value });
      shown += Math.min(value.size, MIN_ITEM) + 1;
    }
    return this.#container("list", parts, count);
  }

  #record(record: Record<string, unknown>): Sketch {
    const keys = Object.keys(record);
    const parts: Part[] = [];
    let smallShown = 0;
    let largeShown = 0;
    for (const key of keys) {
      if (smallShown > this.#cap) break;
      const field = record[key];
      const full = largeShown > this.#cap;
      if (key.length > this.#cap || (full && isObject(field))) continue;
      const part = { label: `${JSON.stringify(key)}:`, value: this.#child(key, field) };
      if (isSmall(part)) smallShown += part.label.length + part.value.size;
      else if (full) continue;
      else largeShown += SMALL_FIELD / 2;
      parts.push(part);
    }
    return this.#container("record", parts, keys.length);
  }

  #child(step: string | number, value: unknown): Sketch {
    this.#path.push(step);
    const sketch = this.sketch(value);
    this.#path.pop();
    return sketch;
  }

  #container(kind: "list" | "record", parts: Part[], count: number): Sketch {
    const size = parts.reduce((sum, { label, value }) => sum + label.length + value.size + 1, 1);
    if (parts.length < count || size > this.#cap) return this.#make(kind, undefined, "", parts, count);
    // Concatenation copies nothing, where `join` would copy the text again at every level.
    let inside = "";
    for (const { label, value } of parts) inside += (inside && ",") + label + value.json;
    return this.#make(kind, kind === "list" ? `[${inside}]` : `{${inside}}`, "", parts, count);
  }

  #make(kind: Sketch["kind"], whole: string | undefined, text: string, parts = NO_PARTS, count = 0): Sketch {
    const json = whole !== undefined && whole.length <= this.#cap ? whole : undefined;
    return { json, size: json?.length ?? this.#cap + 1, kind, text, parts, count };
  }

  #pathTo(depth: number): string {
    const steps = this.#path.slice(0, Math.min(depth, 40));
    const path = steps.map((step) => (typeof step === "number" ? `[${step}]` : `.${clip(step, 40)}`));
    return clip(path.join("").replace(/^\./, ""), 80) || "the whole value";
  }
}

export function isSmall({ label, value }: Part): boolean {
  return label.length + value.size <= SMALL_FIELD;
}
