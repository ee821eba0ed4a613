import { isObject } from "../tools/values";
import { hideAll, MIN_SECRET_LENGTH, unescaped } from "./hide";
import { jsonOr, parseJson, stringifyJson } from "./json";

/** The settings of a server or an API, as a gateway's entry has them. */
interface Entry {
  args?: readonly unknown[];
  headers?: Record<string, unknown>;
  url?: string;
  openapi?: string;
  baseUrl?: string;
}

const SECRET_NAME =
  /key|token|secret|passw|passphrase|pwd$|(?<![a-z])(pass|pw)$|auth|credential|cookie|signature/i;
const MIN_UNNAMED_LENGTH = 12;
/** A password such as `test` is not what `latest` quotes, nor a tenant `organization` what `organization_id` does. */
const NAMED_WORD = /^[a-z]{1,8}$/i;
const UNNAMED_WORD = /^[a-z]{1,15}$/i;
/** Room for a token as long as servers let a header be. */
const MAX_PART_LENGTH = 8192;
/** The start of `name=value` or `name: value` in an option, a header, a connection string or JSON. */
const PAIR = /(?<![\w-])([\w-]+)["']? *[=:] */g;
const QUOTED = /^(["'])((?:\\.|(?!\1).)*)/s;
const SHELL_WORD = /"([^"]*)"|'([^']*)'|(?:\\.|[^\s;&|()\\])+/g;
const SCHEME = /^(Bearer|Basic|Token) +/i;
/** Under any other name, such as `keyspace` or that of a cookie, a plain word is a setting. */
const SURE_NAME = /(key|token|secret|authorization|pass|pw)$|passw|passphrase|pwd/i;
const PLAIN_WORD = /^([A-Z]?[a-z]{1,11}|[a-z]{2}-[A-Z]{2}|\d{1,5})($|[\s;,&"}])/;
/** A switch such as `AUTH_ENABLED`, or a count such as `--max-tokens`. */
const PLAIN_SETTING = /=(true|false)$|tokens=\d+$/i;
/** Long, but no credential: a path, a dated version, or a short name such as `eu-central-1`. */
const PLAIN_VALUE = /^\.?\/|^\d{4}-\d\d-\d\d([.-][a-z]+)?$|^[a-z]{1,11}[-_][a-z]{1,11}(-\d)?$/;
const KEY_LIKE = /^[\w=-]{20,}$/;
/** Tells a key from the long name of an option or a package. */
const RANDOM_RUN = /(?=[a-z]{0,11}\d)[a-z\d]{12}/i;
/** Where an unquoted value ends depends on a syntax that is not known here, so each reading counts. */
const VALUE_ENDS = [/$/, /;/, /["']/, /\s/, /[\s;,&]/];
/** `URL` refuses some database addresses, such as those with several hosts. */
const USER_INFO = /(https?)?:\/\/([^\s/:@]*)(?::([^\s/]*))?@/gi;
/** A database password may hold a bare `/`, `:` or `@`, so its shortest and its longest reading both count. */
const LOOSE_PASSWORDS = [
  /(?<!https?):\/\/[^\s/:@]*:(?!\d{1,5}(?:\/[\w-]*)?\?)([^\s"@]{1,256})@/gi,
  /(?<!https?):\/\/[^\s/:@]*:(?!\d{1,5}(?:\/[\w-]*)?\?)([^\s"]{1,256})@/gi,
  // Go's form for MySQL.
  /:([^\s":]{1,256})@(?:tcp|unix)\(/gi,
  /:([^\s"]{1,256})@(?:tcp|unix)\(/gi,
];

/** The values in one entry that may be credentials. Servers echo them in errors and logs. */
export class Secrets {
  /** Each value, and whether it counts only as a whole word. */
  readonly #values = new Map<string, boolean>();

  addEntry({ args = [], headers = {}, url, openapi, baseUrl }: Entry): void {
    for (const [name, value] of Object.entries(headers)) {
      if (!/^(accept|content-type|user-agent)$/i.test(name)) this.addSetting(name, String(value));
    }
    for (const address of [url, openapi, baseUrl]) this.#addParts(address ?? "");
    const words = args.map(String);
    this.#addWords(words, false);
    for (const word of words) {
      this.#addParts(word);
      // JSON that is quoted once more.
      if (word.includes('\\"')) this.#addParts(word.replace(/\\+"/g, '"'));
      this.#addCommandLine(word);
    }
  }

  /** An argument may be a line for a shell, and so may a quoted word in it. */
  #addCommandLine(line: string): void {
    if (!/\s/.test(line)) return;
    const words = Array.from(line.matchAll(SHELL_WORD), ([all, double, single]) => double ?? single ?? all);
    const asPassedOn = words.map((word) => word.replace(/\\(.)/g, "$1"));
    for (const reading of [words, asPassedOn]) this.#addWords(reading, true);
    for (const word of new Set([...words, ...asPassedOn])) if (word !== line) this.#addCommandLine(word);
  }

  /** In a line, `name=value` is left to `#addParts`, which spares plain words. */
  #addWords(words: readonly string[], isLine: boolean): void {
    for (const [index, word] of words.entries()) {
      const [, name = "", own] = /^([\w-]+)(?:[=:] *(.*))?$/s.exec(word) ?? [];
      const next = words[index + 1] ?? "";
      const takesNext = word.startsWith("-") && !word.startsWith("--no-") && !next.startsWith("-");
      const value = own ?? (takesNext ? next : "");
      if (isNamedSecret(name, value) && !(isLine && own !== undefined)) this.#add(value);
      // Padding makes a key read as a name with no value.
      const bare = own === undefined || /^=?$/.test(own) ? word : own;
      if ((KEY_LIKE.test(bare) && RANDOM_RUN.test(bare)) || isEncodedKey(bare)) this.#add(bare);
    }
  }

  /** Counts a value whose name suggests a credential, or that is long and not plain. */
  addSetting(name: string, value: string): void {
    const isNamed = isNamedSecret(name, value) && name !== "PWD";
    if (isNamed) this.#add(value);
    else if (value.length >= MIN_UNNAMED_LENGTH && !isPlain(value)) this.#add(value, UNNAMED_WORD);
    this.#addParts(`${/cookie/i.test(name) ? "cookie: " : ""}${value}`);
  }

  hide(text: string): string {
    return hideAll(text, [...this.#values]);
  }

  /** JSON can escape a credential in many ways, and only the text shows one that spans several values. */
  hideInJson(text: string): string {
    try {
      const parsed = parseJson(text);
      const hidden = this.#hideInEach(parsed);
      // Hiding digits inside another number would break the JSON.
      const others = [...this.#values].filter(([value]) => !/^[\d.-]+$/.test(value));
      return hideAll(Bun.deepEquals(hidden, parsed) ? text : stringifyJson(hidden), others);
    } catch {
      // Not JSON, or too deep to walk.
      return this.hide(text);
    }
  }

  /** Drops data that is too deep to write, which could not enter the sandbox either. */
  hideInData(data: unknown): unknown {
    try {
      const text = this.hideInJson(stringifyJson(data));
      return jsonOr(text, text);
    } catch {
      return undefined;
    }
  }

  /** Keys and numbers can be credentials too. */
  #hideInEach(data: unknown): unknown {
    if (typeof data === "string") return this.hide(data);
    if (Array.isArray(data)) return data.map((item) => this.#hideInEach(item));
    if (!isObject(data)) return this.#values.has(String(data)) ? "[hidden]" : data;
    return Object.fromEntries(
      Object.entries(data).map(([key, item]) => [this.hide(key), this.#hideInEach(item)]),
    );
  }

  #add(value: string, word = NAMED_WORD): void {
    // Logs are read a line at a time, and a server may quote a token without its scheme.
    const parts = [value, ...value.split(/\r?\n/), value.replace(SCHEME, "")];
    for (const part of parts.map((text) => text.trim().toWellFormed())) {
      const inUrl = [encodeURIComponent(part), new URLSearchParams({ "": part }).toString().slice(1)];
      const forms = [part, unescaped(part), ...inUrl, JSON.stringify(part).slice(1, -1)];
      if (unescaped(part).length < MIN_SECRET_LENGTH) continue;
      for (const form of forms) this.#values.set(form, word.test(form) && this.#values.get(form) !== false);
    }
  }

  #addLogin(login: string): void {
    const [, user = "", password = ""] = /^([^:]*):(.*)/s.exec(login) ?? [];
    this.#add(password);
    if (!password || KEY_LIKE.test(user)) this.#add(user);
  }

  /** A server may quote the credential alone out of a longer text. */
  #addParts(text: string): void {
    for (const [, login = ""] of text.matchAll(/\bBasic +([\w+/=-]+)/gi))
      this.#addLogin(Buffer.from(login, "base64").toString());
    for (const { 0: start, 1: name = "", index } of text.matchAll(PAIR)) {
      if (!SECRET_NAME.test(name)) continue;
      const rest = text.slice(index + start.length, index + start.length + MAX_PART_LENGTH);
      for (const value of readingsOf(name, rest)) this.#add(value);
    }
    for (const [, web, user = "", password = ""] of text.matchAll(USER_INFO)) {
      this.#add(password);
      // Git hosts take a token in place of the user's name.
      if ((web && !password) || KEY_LIKE.test(user)) this.#add(user);
    }
    for (const reading of LOOSE_PASSWORDS)
      for (const [, password = ""] of text.matchAll(reading)) this.#add(password);
    for (const [address] of text.matchAll(/\b\w+:\/\/\S+/g)) {
      const url = URL.parse(address);
      if (!url?.host) continue;
      for (const [name, value] of url.searchParams) this.addSetting(name, value);
      // Hosted servers often put the key in the path.
      for (const part of url.pathname.split("/")) if (isKeyInPath(unescaped(part))) this.#add(part);
    }
  }
}

/** Base64 or a JWT has the characters of a path or a name, but changes case often, and outside words. */
function isEncodedKey(text: string): boolean {
  if (!/^[\w=+./-]{20,}$/.test(text)) return false;
  const changes = text.match(/[a-z\d][A-Z]/g) ?? [];
  const outsideWords = text.replace(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[\W_]/g, "");
  return changes.length >= text.length / 10 && outsideWords.length >= text.length / 4;
}

function isKeyInPath(part: string): boolean {
  const pieces = part.split(RANDOM_RUN.test(part) ? /[.:]/ : ":");
  return pieces.some((piece) => KEY_LIKE.test(piece)) || isEncodedKey(part);
}

function isPlain(value: string): boolean {
  if (isEncodedKey(value)) return false;
  return PLAIN_VALUE.test(value) && (value.includes("/") || !SECRET_NAME.test(value));
}

function isNamedSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name) && !PLAIN_SETTING.test(`${name}=${value}`);
}

/** What may be the credential in the text that follows a name. */
function readingsOf(name: string, rest: string): string[] {
  const quoted = QUOTED.exec(rest)?.[2];
  const text = (quoted ?? rest.replace(/[\r\n].*/s, "")).replace(SCHEME, "");
  const isCookie = /cookie/i.test(name);
  const ends = quoted === undefined || isCookie ? VALUE_ENDS : [/$/];
  return (isCookie ? text.split(/(?:^|;)[^=;]*="?/) : [text])
    .filter((value) => !(SURE_NAME.test(name) ? /^(true|false|null)\b/ : PLAIN_WORD).test(value))
    .flatMap((value) => ends.map((end) => value.split(end, 1).join()));
}
