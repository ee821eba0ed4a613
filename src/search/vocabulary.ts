import { Spellings } from "./spellings";
import { chunksOf, isStopWord, partsOf, stemOf, wholeOf } from "./words";

/** For each ASCII character, whether it can stand inside a chunk. */
const IN_CHUNK = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w']/.test(String.fromCharCode(code))),
);
/** `GitHub` and `GraphQL` are words that people misspell. `getUserId` and `user_id` are not. */
const BRAND = /^[A-Z][a-z]+[A-Z](?:[a-z]+|[A-Z]*)$/;

/** Numbers the terms (word stems) of the indexed text. */
export class Vocabulary {
  readonly #termByStem = new Map<string, number>();
  readonly #termByWord = new Map<string, number>();
  readonly #nameWords = new Set<string>();
  /** What stands between punctuation and spaces repeats so often that it is taken apart once, and found again by its hash. */
  readonly #pieces = new Map<number, { text: string; terms: number[] }>();

  get size(): number {
    return this.#termByStem.size;
  }

  /** Appends the terms of `text` to `terms`, without its stop words. */
  read(text: string, terms: number[]): void {
    for (let start = 0, end = 0, hash = 0; end <= text.length; end++) {
      const code = end < text.length ? text.charCodeAt(end) : 0;
      if (code > 127 || IN_CHUNK[code] === 1) {
        hash = (Math.imul(hash, 31) + code) | 0;
        continue;
      }
      if (end > start) {
        let piece = this.#pieces.get(hash);
        if (piece === undefined || piece.text.length !== end - start || !text.startsWith(piece.text, start)) {
          piece = this.#pieceOf(text.slice(start, end));
          this.#pieces.set(hash, piece);
        }
        for (let at = 0; at < piece.terms.length; at++) terms.push(piece.terms[at] as number);
      }
      start = end + 1;
      hash = 0;
    }
  }

  /** As `read`, but keeps stop words, since `turn_on` is not `turn_off`. `parts` gets no whole words. */
  readName(name: string, terms: number[], parts: number[]): void {
    for (const chunk of chunksOf(name)) {
      const words = partsOf(chunk);
      for (const word of words) {
        const term = this.#add(word);
        parts.push(term);
        terms.push(term);
        this.#nameWords.add(word);
      }
      this.#readWhole(chunk, words, terms);
    }
  }

  /** Ends the reading, and gives the spellings of what was read. */
  seal(): Spellings {
    this.#pieces.clear();
    return new Spellings(this.#termByWord.keys(), this.#nameWords);
  }

  termOf(word: string): number | undefined {
    return this.#termByWord.get(word) ?? this.#termByStem.get(stemOf(word));
  }

  #pieceOf(text: string): { text: string; terms: number[] } {
    const terms: number[] = [];
    for (const chunk of chunksOf(text)) {
      const words = partsOf(chunk);
      for (const word of words) if (!isStopWord(word)) terms.push(this.#add(word));
      this.#readWhole(chunk, words, terms);
    }
    return { text, terms };
  }

  #readWhole(chunk: string, words: string[], terms: number[]): void {
    const whole = wholeOf(words);
    if (whole) terms.push(BRAND.test(chunk) ? this.#add(whole) : this.#number(whole));
  }

  #add(word: string): number {
    let term = this.#termByWord.get(word);
    if (term === undefined) {
      term = this.#number(word);
      this.#termByWord.set(word, term);
    }
    return term;
  }

  #number(word: string): number {
    return this.#termByStem.getOrInsert(stemOf(word), this.#termByStem.size);
  }
}
