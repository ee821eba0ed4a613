import { chunksOf, isStopWord, isUnspaced, MAX_WORD_LENGTH, stemOf, wordsOf } from "./words";

const MIN_PREFIX_LENGTH = 3;
const MIN_TYPO_LENGTH = 4;

/** Numbers the terms (word stems) of the indexed text, and finds those near a word of a query. */
export class Vocabulary {
  readonly #termByStem = new Map<string, number>();
  readonly #termByWord = new Map<string, number>();
  readonly #termsByChunk = new Map<string, number[]>();
  /** One typo leaves a word's first or last letter as it was. */
  readonly #wordsByFirst = new Map<string, string[]>();
  readonly #wordsByLast = new Map<string, string[]>();

  get size(): number {
    return this.#termByStem.size;
  }

  /** Appends the terms of `text` to `terms`, without its stop words. */
  read(text: string, terms: number[]): void {
    for (const chunk of chunksOf(text)) {
      let known = this.#termsByChunk.get(chunk);
      if (!known) {
        known = [];
        for (const word of wordsOf(chunk)) if (!isStopWord(word)) known.push(this.add(word));
        this.#termsByChunk.set(chunk, known);
      }
      for (let at = 0; at < known.length; at++) terms.push(known[at] as number);
    }
  }

  add(word: string): number {
    let term = this.#termByWord.get(word);
    if (term !== undefined) return term;
    term = this.#termByStem.getOrInsert(stemOf(word), this.#termByStem.size);
    this.#termByWord.set(word, term);
    if (word.length <= MAX_WORD_LENGTH) {
      this.#wordsByFirst.getOrInsert(word.charAt(0), []).push(word);
      this.#wordsByLast.getOrInsert(word.charAt(word.length - 1), []).push(word);
    }
    return term;
  }

  /** Frees what only `read` needs. */
  seal(): void {
    this.#termsByChunk.clear();
  }

  termOf(word: string): number | undefined {
    return this.#termByWord.get(word) ?? this.#termByStem.get(stemOf(word));
  }

  /** Terms of longer words: `repository` for `repo`, and the bigrams that hold a lone CJK character. */
  completionsOf(word: string): number[] {
    const starting = this.#wordsByFirst.get(word.charAt(0)) ?? [];
    if (word.length === 1 && isUnspaced(word))
      return this.#terms([...starting, ...(this.#wordsByLast.get(word) ?? [])]);
    if (word.length < MIN_PREFIX_LENGTH) return [];
    return this.#terms(starting.filter((other) => other.length > word.length && other.startsWith(word)));
  }

  /** Terms of the words that are one added, dropped, changed or swapped letter away. */
  correctionsOf(word: string): number[] {
    if (word.length < MIN_TYPO_LENGTH) return [];
    const isNear = (other: string): boolean => isOneEditApart(word, other);
    return this.#terms([
      ...(this.#wordsByFirst.get(word.charAt(0))?.filter(isNear) ?? []),
      ...(this.#wordsByLast.get(word.charAt(word.length - 1))?.filter(isNear) ?? []),
    ]);
  }

  #terms(words: string[]): number[] {
    return [...new Set(words.map((word) => this.#termByWord.get(word) as number))];
  }
}

function isOneEditApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  let endA = a.length;
  let endB = b.length;
  while (start < endA && start < endB && a[start] === b[start]) start++;
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) {
    endA--;
    endB--;
  }
  if (endA - start <= 1 && endB - start <= 1) return true;
  return endA - start === 2 && endB === endA && a[start] === b[start + 1] && a[start + 1] === b[start];
}
