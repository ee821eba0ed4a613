import type { Native } from "../../module";

type Pair = [name: string, value: string];

/** As the web's interfaces read text: a lone surrogate becomes U+FFFD. */
const textOf = (value: unknown): string => `${value}`.toWellFormed();

function matcher(name: unknown, value?: unknown): (pair: Pair) => boolean {
  const key = textOf(name);
  const wanted = value === undefined ? undefined : textOf(value);
  return (pair) => pair[0] === key && (wanted === undefined || pair[1] === wanted);
}

function pairOf(entry: unknown): Pair {
  const items = Object(entry) === entry && Symbol.iterator in (entry as object) ? [...(entry as Pair)] : [];
  if (items.length !== 2) throw new TypeError("Each entry of URLSearchParams must be a [name, value] pair.");
  return [textOf(items[0]), textOf(items[1])];
}

/** The list is kept here, so only reading a query and writing one cross to the isolate. */
export function defineSearchParams(native: Native) {
  const parse = (query: string): Pair[] => (query ? (native("parseQuery", query) as Pair[]) : []);
  /** Makes `params` hold a URL's query, and tell that URL of each change. */
  let attach!: (params: URLSearchParams, query: string, onChange: () => void) => void;

  class URLSearchParams {
    #pairs: Pair[];
    #onChange: (() => void) | undefined;

    static {
      attach = (params, query, onChange) => {
        params.#pairs = parse(query);
        params.#onChange = onChange;
      };
    }

    constructor(init: unknown = "") {
      if (Object(init) !== init) this.#pairs = parse(`${init}`);
      else if (Symbol.iterator in (init as object)) this.#pairs = Array.from(init as Pair[], pairOf);
      else this.#pairs = Object.entries(init as object).map(pairOf);
    }

    get size(): number {
      return this.#pairs.length;
    }

    get [Symbol.toStringTag](): string {
      return "URLSearchParams";
    }

    get(name: unknown): string | null {
      return this.#pairs.find(matcher(name))?.[1] ?? null;
    }

    getAll(name: unknown): string[] {
      return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
    }

    has(name: unknown, value?: unknown): boolean {
      return this.#pairs.some(matcher(name, value));
    }

    append(name: unknown, value: unknown): void {
      this.#pairs.push([textOf(name), textOf(value)]);
      this.#onChange?.();
    }

    set(name: unknown, value: unknown): void {
      const matches = matcher(name);
      const first = this.#pairs.find(matches);
      if (first) {
        first[1] = textOf(value);
        this.#keep((pair) => pair === first || !matches(pair));
      } else this.append(name, value);
    }

    delete(name: unknown, value?: unknown): void {
      const matches = matcher(name, value);
      this.#keep((pair) => !matches(pair));
    }

    sort(): void {
      this.#pairs.sort((a, b) => (a[0] < b[0] ? -1 : +(a[0] > b[0])));
      this.#onChange?.();
    }

    entries(): IterableIterator<Pair> {
      return this.#each((pair) => [pair[0], pair[1]]);
    }

    [Symbol.iterator](): IterableIterator<Pair> {
      return this.entries();
    }

    keys(): IterableIterator<string> {
      return this.#each((pair) => pair[0]);
    }

    values(): IterableIterator<string> {
      return this.#each((pair) => pair[1]);
    }

    forEach(visit: (value: string, name: string, params: this) => void, self?: unknown): void {
      for (const [name, value] of this.entries()) visit.call(self, value, name, this);
    }

    toString(): string {
      return native("writeQuery", this.#pairs) as string;
    }

    /** Not in the standard, by which a result or a log line would show `{}`. */
    toJSON(): string {
      return this.toString();
    }

    #keep(stays: (pair: Pair) => boolean): void {
      this.#pairs = this.#pairs.filter(stays);
      this.#onChange?.();
    }

    /** Goes by index, and so sees changes that are made on the way. */
    *#each<Item>(pick: (pair: Pair) => Item): IterableIterator<Item> {
      for (let i = 0; i < this.#pairs.length; i++) yield pick(this.#pairs[i] as Pair);
    }
  }

  return { URLSearchParams, attach };
}
