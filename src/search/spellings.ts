import { isStopWord, isUnspaced, MAX_WORD_LENGTH } from "./words";

const MIN_PREFIX_LENGTH = 3;
/** Shorter words of prose begin others by chance: `none` is not `nonexistent`. */
const MIN_SHORT_FORM_LENGTH = 5;
export const MIN_TYPO_LENGTH = 4;

interface SameLength {
  words: string[];
  /** Each word's `lettersOf`, worked out at the first typo. */
  letters?: Int32Array;
}

/** Finds the known words that are spelt nearly like a given one. */
export class Spellings {
  readonly #byStart = new Map<string, string[]>();
  readonly #byLength = Array.from({ length: MAX_WORD_LENGTH + 1 }, (): SameLength => ({ words: [] }));
  readonly #nameWords: ReadonlySet<string>;

  constructor(words: Iterable<string>, nameWords: ReadonlySet<string>) {
    this.#nameWords = nameWords;
    for (const word of words) {
      if (word.length > MAX_WORD_LENGTH) continue;
      this.#byLength[word.length]?.words.push(word);
      if (word.length > MIN_PREFIX_LENGTH) this.#byStart.getOrInsert(startOf(word), []).push(word);
    }
  }

  /** Shorter words: `crypto` for `cryptocurrency`, and in names also `repo` and `repos` for `repository`. */
  shortFormsOf(word: string): string[] {
    const forms = (this.#byStart.get(startOf(word)) ?? []).filter(
      (other) =>
        other.length >= MIN_SHORT_FORM_LENGTH && other.length < word.length && word.startsWith(other),
    );
    const end = Math.min(MIN_SHORT_FORM_LENGTH, word.length - 1);
    for (let length = MIN_PREFIX_LENGTH; length < end; length++) {
      const start = word.slice(0, length);
      if (this.#isInName(start) || this.#isInName(`${start}s`)) forms.push(start);
    }
    return forms;
  }

  /** Longer words: `repository` for `repo`, and the bigrams that hold a lone CJK character. */
  completionsOf(word: string): string[] {
    if (word.length === 1 && isUnspaced(word)) {
      return this.#byLength[2]?.words.filter((other) => other.includes(word)) ?? [];
    }
    const starting = this.#byStart.get(startOf(word)) ?? [];
    return starting.filter((other) => other.length > word.length && other.startsWith(word));
  }

  /** Words that are one added, dropped, changed or swapped letter away. */
  correctionsOf(word: string): string[] {
    const corrections: string[] = [];
    if (word.length < MIN_TYPO_LENGTH) return corrections;
    const own = lettersOf(word);
    for (const group of this.#byLength.slice(word.length - 1, word.length + 2)) {
      group.letters ??= new Int32Array(group.words.map(lettersOf));
      const { words, letters } = group;
      for (let at = 0; at < words.length; at++) {
        // One edit brings in at most one letter and takes out at most one, which rules out most words.
        const brought = own & ~(letters[at] as number);
        const taken = (letters[at] as number) & ~own;
        if ((brought & (brought - 1)) | (taken & (taken - 1))) continue;
        if (isOneEditApart(word, words[at] as string)) corrections.push(words[at] as string);
      }
    }
    return corrections;
  }

  #isInName(word: string): boolean {
    return this.#nameWords.has(word) && !isStopWord(word);
  }
}

function startOf(word: string): string {
  return word.slice(0, MIN_PREFIX_LENGTH);
}

/** A bit for each letter in the word. Letters may share one. */
function lettersOf(word: string): number {
  let letters = 0;
  for (let at = 0; at < word.length; at++) letters |= 1 << (word.charCodeAt(at) % 30);
  return letters;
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
