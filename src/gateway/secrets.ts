import type { Entry } from "./config/schema";
import { mapStrings } from "./map-strings";

const SECRET_NAME = /key|token|secret|passw|pwd$|auth|credential|cookie|signature/i;
/** Shorter text turns up in messages by chance. */
const MIN_NAMED_LENGTH = 4;
const MIN_UNNAMED_LENGTH = 12;

/** The values in one entry that may be credentials. Servers echo them in errors and logs. */
export class Secrets {
  readonly #values = new Set<string>();

  addEntry({ args = [], headers = {}, url, openapi, baseUrl }: Entry): void {
    for (const [name, value] of Object.entries(headers)) {
      if (!/^(accept|content-type|user-agent)$/i.test(name)) this.addSetting(name, String(value));
    }
    for (const address of [url, openapi, baseUrl]) this.#addUrl(address ?? "");
    const words = args.map(String);
    for (const [index, word] of words.entries()) {
      const [, name = "", value = words[index + 1] ?? ""] = /^([\w-]+)(?:[=:] *(.*))?$/s.exec(word) ?? [];
      const isOption = word.startsWith("-") || name !== word;
      if (isOption && SECRET_NAME.test(name) && !value.startsWith("-")) this.addSetting(name, value);
      this.#addUrl(word);
    }
  }

  /** Counts a value whose name suggests a credential, or that is long and no path. */
  addSetting(name: string, value: string): void {
    const isNamed = SECRET_NAME.test(name) && name !== "PWD";
    if (
      isNamed ? value.length < MIN_NAMED_LENGTH : value.length < MIN_UNNAMED_LENGTH || /^\.?\//.test(value)
    ) {
      return;
    }
    // Logs are read a line at a time, and a server may quote a token without its scheme.
    const parts = [value, ...value.split(/\r?\n/), value.replace(/^(Bearer|Basic|Token) +/i, "")];
    for (const part of parts.map((text) => text.trim().toWellFormed())) {
      if (part.length < MIN_NAMED_LENGTH) continue;
      this.#values.add(part).add(encodeURIComponent(part)).add(JSON.stringify(part).slice(1, -1));
    }
    this.#addUrl(value);
  }

  hide(text: string): string {
    return [...this.#values]
      .sort((a, b) => b.length - a.length)
      .reduce((hidden, value) => hidden.replaceAll(value, "[hidden]"), text);
  }

  hideIn(data: unknown): unknown {
    return mapStrings(data, (text) => this.hide(text));
  }

  #addUrl(text: string): void {
    const url = URL.parse(text);
    if (!url?.host) return;
    this.addSetting("password", url.password);
    for (const [name, value] of url.searchParams) this.addSetting(name, value);
    // Hosted servers often put the key in the path.
    for (const part of url.pathname.split("/")) if (/^[\w=-]{20,}$/.test(part)) this.addSetting("key", part);
  }
}
