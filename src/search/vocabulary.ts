import { Spellings } from "./spellings";
import { chunksOf, isStopWord, partsOf, stemOf, wholeOf } from "./words";

const SPACE = 32;
/** `GitHub` is a word that people misspell. `getUserId` and `user_id` are not. */
const BRAND = /^[A-Z][a-z]+[A-Z][a-z]+$/;

/** Numbers the terms (word stems) of the indexed text. */
export class Vocabulary {
  readonly spellings = new Spellings();
  readonly #termByStem = new Map<string, number>();
  readonly #termByWord = new Map<string, number>();
  /** What stands between two spaces repeats so often that it is taken apart once, and found again by its hash. */
  readonly #pieces = new Map<number, { text: string; terms: number[] }>();

  get size(): number {
    return this.#termByStem.size;
  }

  /** Appends the terms of `text` to `terms`, without its stop words. */
  read(text: string, terms: number[]): void {
    for (let start = 0, end = 0, hash = 0; end <= text.length; end++) {
      const code = end < text.length ? text.charCodeAt(end) : SPACE;
      if (code > SPACE) {
        hash = (Math.imul(hash, 31) + code) | 0;
        continue;
      }
      if (end > start) {
        let piece = this.#pieces.get(hash);
        if (piece?.text.length !== end - start || !text.startsWith(piece.text, start)) {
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
      for (const word of this.#readChunk(chunk, terms)) {
        const term = this.#add(word);
        parts.push(term);
        if (isStopWord(word)) terms.push(term);
        this.spellings.addNameWord(word);
      }
    }
  }

  /** Frees what only `read` needs. */
  seal(): void {
    this.#pieces.clear();
  }

  termOf(word: string): number | undefined {
    return this.#termByWord.get(word) ?? this.#termByStem.get(stemOf(word));
  }

  #pieceOf(text: string): { text: string; terms: number[] } {
    const terms: number[] = [];
    for (const chunk of chunksOf(text)) this.#readChunk(chunk, terms);
    return { text, terms };
  }

  #readChunk(chunk: string, terms: number[]): string[] {
    const parts = partsOf(chunk);
    for (const part of parts) if (!isStopWord(part)) terms.push(this.#add(part));
    const whole = wholeOf(parts);
    if (whole) terms.push(BRAND.test(chunk) ? this.#add(whole) : this.#number(whole));
    return parts;
  }

  #add(word: string): number {
    let term = this.#termByWord.get(word);
    if (term === undefined) {
      term = this.#number(word);
      this.#termByWord.set(word, term);
      this.spellings.add(word);
    }
    return term;
  }

  #number(word: string): number {
    return this.#termByStem.getOrInsert(stemOf(word), this.#termByStem.size);
  }
}
