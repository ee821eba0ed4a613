import type { SearchDocument } from "./types";
import { unaccented } from "./words";

/** What joins a prefix to a name: `mcp__work__send_mail`, `github.create_issue`, `fs/read`. */
const PREFIX_BREAK = /__|[./:]/;
/** Bounds the keys of one name, whatever its length. */
const MAX_PREFIXES = 4;
const ASCII_PUNCTUATION = /[^a-z\d\x80-\uffff]+/g;

/** Finds documents by their names, as a model is likely to write them. */
export class NameIndex {
  readonly #exact = new Map<string, number>();
  readonly #whole = new Map<string, number[]>();
  readonly #unprefixed = new Map<string, number[]>();
  readonly #prefixes = new Map<string, number[]>();

  constructor(documents: readonly SearchDocument[]) {
    for (const [document, { name, alias }] of documents.entries()) {
      this.#exact.set(name, document);
      this.#add(name, document);
      if (alias === undefined || alias === name) continue;
      this.#exact.getOrInsert(alias, document);
      this.#add(alias, document);
    }
  }

  /** The best of: this very name; the name in another case or with other separators; the name without its prefix. */
  named(name: string): readonly number[] {
    const exact = this.#exact.get(name);
    if (exact !== undefined) return [exact];
    const key = keyOf(name);
    return this.#whole.get(key) ?? this.#unprefixed.get(key) ?? [];
  }

  /** Every group of documents that the name may mean, the closest first. */
  meaningsOf(name: string): { tools: (readonly number[])[]; namespace: readonly number[] } {
    const exact = this.#exact.get(name);
    const key = keyOf(name);
    const tools = [exact === undefined ? exact : [exact], this.#whole.get(key), this.#unprefixed.get(key)];
    return { tools: tools.filter((group) => group !== undefined), namespace: this.#prefixes.get(key) ?? [] };
  }

  isWholeName(name: string): boolean {
    return this.#whole.has(keyOf(name));
  }

  inNamespace(namespace: string): readonly number[] {
    return this.#prefixes.get(keyOf(namespace)) ?? [];
  }

  #add(name: string, document: number): void {
    const segments = name.split(PREFIX_BREAK).map(keyOf);
    file(this.#whole, segments.join(""), document);
    for (let cut = Math.max(1, segments.length - MAX_PREFIXES); cut < segments.length; cut++) {
      file(this.#unprefixed, segments.slice(cut).join(""), document);
      file(this.#prefixes, segments.slice(0, cut).join(""), document);
      file(this.#prefixes, segments[cut - 1] as string, document);
    }
  }
}

/** `send_mail` for `mcp__work__send_mail`. */
export function bareNameOf(name: string): string {
  return name.split(PREFIX_BREAK).at(-1) as string;
}

function file(documentsByKey: Map<string, number[]>, key: string, document: number): void {
  if (key === "") return;
  const documents = documentsByKey.getOrInsert(key, []);
  if (documents.at(-1) !== document) documents.push(document);
}

function keyOf(name: string): string {
  return unaccented(name).toLowerCase().replace(ASCII_PUNCTUATION, "");
}
