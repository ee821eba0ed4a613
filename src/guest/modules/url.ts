import { URL_PARTS } from "../../wire/guest-modules";
import type { GuestModule } from "../module";
import { defineSearchParams } from "./parts/search-params";

const HREF = URL_PARTS.indexOf("href");
const SEARCH = URL_PARTS.indexOf("search");
const MAX_QUOTED = 200;

const urlModule: GuestModule = ({ native }) => {
  const { URLSearchParams, attach } = defineSearchParams(native);
  const parse = (input: unknown, base: unknown) =>
    native("parseUrl", `${input}`, base === undefined ? null : `${base}`) as string[] | null;

  function parseOrThrow(input: unknown, base?: unknown): string[] {
    const parts = parse(input, base);
    if (parts) return parts;
    const quote = (text: unknown) => JSON.stringify(`${text}`.slice(0, MAX_QUOTED));
    const against = base === undefined ? "" : ` against the base ${quote(base)}`;
    throw new TypeError(`Invalid URL: ${quote(input)} cannot be parsed${against}.`);
  }

  class URL {
    #parts: string[];
    #params: InstanceType<typeof URLSearchParams> | undefined;
    /** The query is written only when the URL is next read, so that a loop of `append` stays linear. */
    #paramsChanged = false;

    static {
      URL_PARTS.forEach((part, index) => {
        Object.defineProperty(URL.prototype, part, {
          get(this: URL) {
            return this.#read(index);
          },
          set(this: URL, value: unknown) {
            if (part !== "origin") this.#write(part, `${value}`);
          },
          enumerable: true,
          configurable: true,
        });
      });
    }

    constructor(input: unknown, base?: unknown) {
      this.#parts = parseOrThrow(input, base);
    }

    static canParse(input: unknown, base?: unknown): boolean {
      return parse(input, base) !== null;
    }

    static parse(input: unknown, base?: unknown): URL | null {
      return URL.canParse(input, base) ? new URL(input, base) : null;
    }

    get searchParams(): InstanceType<typeof URLSearchParams> {
      if (!this.#params) {
        this.#params = new URLSearchParams();
        this.#fillParams();
      }
      return this.#params;
    }

    get [Symbol.toStringTag](): string {
      return "URL";
    }

    toString(): string {
      return this.#read(HREF);
    }

    toJSON(): string {
      return this.#read(HREF);
    }

    #read(index: number): string {
      if (this.#paramsChanged) {
        this.#parts = native("changeUrl", this.#parts[HREF], "search", `${this.#params}`) as string[];
        this.#paramsChanged = false;
      }
      return this.#parts[index] as string;
    }

    #write(part: string, value: string): void {
      const href = this.#read(HREF);
      this.#parts =
        part === "href" ? parseOrThrow(value) : (native("changeUrl", href, part, value) as string[]);
      if (part === "href" || part === "search") this.#fillParams();
    }

    #fillParams(): void {
      if (!this.#params) return;
      attach(this.#params, this.#read(SEARCH), () => {
        this.#paramsChanged = true;
      });
    }
  }

  return { URL, URLSearchParams };
};

export default urlModule;
