import { isStopWord, isUnspaced, MAX_WORD_LENGTH } from "./words";

const MIN_PREFIX_LENGTH = 3;
/** Shorter words of prose begin others by chance: `none` is not `nonexistent`. */
const MIN_SHORT_FORM_LENGTH = 5;
const MIN_TYPO_LENGTH = 4;

/** Finds the known words that are spelt nearly like a given one. */
export class Spellings {
  readonly #byStart = new Map<string, string[]>();
  readonly #shortNameWords = new Set<string>();
  /** One typo leaves a word's first or last letter as it was. */
  readonly #byFirstLetter = new Map<number, string[]>();
  readonly #byLastLetter = new Map<number, string[]>();

  add(word: string): void {
    if (word.length > MAX_WORD_LENGTH) return;
    if (word.length > MIN_PREFIX_LENGTH) file(this.#byStart, word.slice(0, MIN_PREFIX_LENGTH), word);
    file(this.#byFirstLetter, keyOf(word, 0, word.length), word);
    file(this.#byLastLetter, keyOf(word, word.length - 1, word.length), word);
  }

  addNameWord(word: string): void {
    if (word.length <= MIN_SHORT_FORM_LENGTH && !isStopWord(word)) this.#shortNameWords.add(word);
  }

  /** Shorter words: `crypto` for `cryptocurrency`, and in names also `repo` and `repos` for `repository`. */
  shortFormsOf(word: string): string[] {
    const starting = this.#byStart.get(word.slice(0, MIN_PREFIX_LENGTH)) ?? [];
    const forms = starting.filter(
      (other) =>
        other.length >= MIN_SHORT_FORM_LENGTH && other.length < word.length && word.startsWith(other),
    );
    for (
      let length = MIN_PREFIX_LENGTH;
      length < Math.min(MIN_SHORT_FORM_LENGTH, word.length - 1);
      length++
    ) {
      const start = word.slice(0, length);
      if (this.#shortNameWords.has(start) || this.#shortNameWords.has(`${start}s`)) forms.push(start);
    }
    return forms;
  }

  /** Longer words: `repository` for `repo`, and the bigrams that hold a lone CJK character. */
  completionsOf(word: string): string[] {
    if (word.length === 1 && isUnspaced(word)) return this.#sharingAnEnd(word, 2);
    const starting = this.#byStart.get(word.slice(0, MIN_PREFIX_LENGTH)) ?? [];
    return starting.filter((other) => other.length > word.length && other.startsWith(word));
  }

  /** Words that are one added, dropped, changed or swapped letter away. */
  correctionsOf(word: string): string[] {
    if (word.length < MIN_TYPO_LENGTH) return [];
    return [-1, 0, 1].flatMap((change) =>
      this.#sharingAnEnd(word, word.length + change).filter((other) => isOneEditApart(word, other)),
    );
  }

  #sharingAnEnd(word: string, length: number): string[] {
    const first = this.#byFirstLetter.get(keyOf(word, 0, length)) ?? [];
    return first.concat(this.#byLastLetter.get(keyOf(word, word.length - 1, length)) ?? []);
  }
}

/** Stands for one letter of `word` together with a word length. */
function keyOf(word: string, at: number, length: number): number {
  return length * 0x10000 + word.charCodeAt(at);
}

function file<Key>(wordsByKey: Map<Key, string[]>, key: Key, word: string): void {
  const words = wordsByKey.get(key);
  if (words) words.push(word);
  else wordsByKey.set(key, [word]);
}

function isOneEditApart(a: string, b: string): boolean {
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
