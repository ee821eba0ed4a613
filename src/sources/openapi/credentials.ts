import type { Fields } from "../../tools/values";
import { Secrets } from "../secrets";
import { fieldsOf } from "./document";
import type { Parameter } from "./parameters";
import { identityOf } from "./parameters";
import type { References } from "./references";
import type { HeaderValues, OpenApiOptions } from "./types";

/** The specification ignores the first three as parameters. The rest steer the connection or carry secrets. */
const HOST_HEADERS = `accept content-type authorization proxy-authorization cookie host content-length
  transfer-encoding connection keep-alive upgrade te trailer expect`.split(/\s+/);

/** What the host adds to each request. A program can neither read nor replace it. */
export class Credentials {
  readonly query: URLSearchParams;
  readonly #headers: OpenApiOptions["headers"];
  readonly #owned = new Set(HOST_HEADERS.map((name) => `header ${name}`));

  constructor(options: OpenApiOptions, baseUrl: URL | undefined, document: Fields, references: References) {
    this.query = new URLSearchParams([
      ...(baseUrl?.searchParams ?? []),
      ...Object.entries(options.query ?? {}).filter(
        (pair): pair is [string, string] => pair[1] !== undefined,
      ),
    ]);
    for (const name of this.query.keys()) this.#own("query", name);

    if (typeof options.headers === "function") {
      this.#headers = options.headers;
      // What the function will give is not known yet, so go by what the document calls a credential.
      for (const entry of Object.values(fieldsOf(fieldsOf(document.components).securitySchemes))) {
        const scheme = references.resolveOrEmpty(entry);
        if (scheme.type === "apiKey" && (scheme.in === "header" || scheme.in === "cookie"))
          this.#own(scheme.in, String(scheme.name));
      }
    } else {
      const headers = checkedHeaders(options.headers);
      this.#headers = headers;
      for (const name of Object.keys(headers.toJSON())) this.#own("header", name);
      for (const name of cookieNames(headers)) this.#own("cookie", name);
    }
  }

  owns({ place, name }: Pick<Parameter, "place" | "name">): boolean {
    return this.#owned.has(identityOf(place, name));
  }

  async headers(context: unknown): Promise<Headers> {
    return checkedHeaders(typeof this.#headers === "function" ? await this.#headers(context) : this.#headers);
  }

  /** Those in the query, and in what `headers` gave for a request. */
  secretsWith(headers: Headers): Secrets {
    const secrets = new Secrets();
    secrets.addEntry({ headers: headers.toJSON() });
    for (const [name, value] of this.query) secrets.addSetting(name, value);
    return secrets;
  }

  #own(place: string, name: string): void {
    this.#owned.add(identityOf(place, name));
  }
}

export function cookieNames(headers: Headers): string[] {
  return [...new Bun.CookieMap(headers.get("cookie") ?? "").keys()];
}

/** The built-in error quotes the value, and it would reach the model. */
function checkedHeaders(values: HeaderValues = {}): Headers {
  if (Symbol.iterator in values) return new Headers(values as Headers);
  const headers = new Headers();
  for (const [name, value] of Object.entries(values)) {
    try {
      if (value !== undefined) headers.set(name, value);
    } catch {
      throw new TypeError(
        `The host's header ${JSON.stringify(name)} has a character that HTTP does not allow.`,
      );
    }
  }
  return headers;
}
