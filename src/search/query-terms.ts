import { MIN_TYPO_LENGTH, type Spellings } from "./spellings";
import { synonymsOf } from "./synonyms";
import type { Vocabulary } from "./vocabulary";
import { isStopWord, MAX_WORD_LENGTH, otherNumbersOf, wordsOf } from "./words";

/** What a match is worth, beside 1 for the word itself. */
const WEIGHTS = {
  /** `repo` for `repository`. */
  completion: 0.7,
  synonym: 0.5,
  correction: 0.5,
  /** `repository` for `repo`. */
  shortForm: 0.4,
  /** Numbers and lone letters are mostly the values of arguments. */
  value: 0.3,
};
/** Up to this many words are keywords rather than a sentence. */
export const MAX_KEYWORDS = 5;
/** Later words match only themselves, which bounds the work for a huge query. */
const MAX_EXPANDED_WORDS = 48;
/** Bounds the memory that queries can take up. */
const MAX_REMEMBERED_WORDS = 4096;
const MIN_FIRST_HALF = 3;
const VALUE = /^(?:\d+|[a-z])$/;
const DIGIT = /\d/;

/** One word of a query. A document scores by the best of the terms that may stand for it. */
export interface QueryWord {
  /** The word's own term, if any document has it. */
  term: number | undefined;
  standIns: { term: number; weight: number }[];
  isStopWord: boolean;
}

/** Turns queries into the terms of one vocabulary. */
export class QueryReader {
  readonly #vocabulary: Vocabulary;
  readonly #spellings: Spellings;
  readonly #keywords = new Map<string, QueryWord>();
  readonly #sentenceWords = new Map<string, QueryWord>();

  constructor(vocabulary: Vocabulary, spellings: Spellings) {
    this.#vocabulary = vocabulary;
    this.#spellings = spellings;
  }

  read(query: string): QueryWord[] {
    const written = wordsOf(query);
    const isKeywords = written.length <= MAX_KEYWORDS;
    if (isKeywords)
      written.push(...this.#compoundsIn(written), ...written.flatMap((word) => this.#halvesOf(word)));
    const seen = new Set<number | string>();
    const words: QueryWord[] = [];
    for (const text of written) {
      const word = words.length < MAX_EXPANDED_WORDS ? this.#remembered(text, isKeywords) : this.#alone(text);
      if (seen.size < seen.add(word.term ?? text).size) words.push(word);
    }
    return words;
  }

  /** Neighbours that the tools write as one word: `log in`, `screen shot`. */
  #compoundsIn(words: string[]): string[] {
    return words
      .slice(1)
      .map((word, at) => `${words[at]}${word}`)
      .filter((compound) => this.#vocabulary.termOf(compound) !== undefined);
  }

  /** A word that the tools write as two: `rollback`, `backup`. */
  #halvesOf(word: string): string[] {
    const isKnown = (text: string): boolean => this.#vocabulary.termOf(text) !== undefined;
    if (word.length > MAX_WORD_LENGTH || this.#remembered(word, true).standIns.length > 0) return [];
    for (let at = MIN_FIRST_HALF; at < word.length - 1; at++) {
      const [first, second] = [word.slice(0, at), word.slice(at)];
      if (isKnown(first) && !isStopWord(first) && (isKnown(second) || isStopWord(second)))
        return [first, second].filter(isKnown);
    }
    return [];
  }

  #remembered(text: string, isKeyword: boolean): QueryWord {
    if (text.length > MAX_WORD_LENGTH) return this.#alone(text);
    const known = isKeyword ? this.#keywords : this.#sentenceWords;
    let word = known.get(text);
    if (word === undefined) {
      if (known.size === MAX_REMEMBERED_WORDS) known.clear();
      word = this.#expanded(text, isKeyword);
      known.set(text, word);
    }
    return word;
  }

  #alone(text: string): QueryWord {
    const term = this.#vocabulary.termOf(text);
    const standIns = term === undefined ? [] : [{ term, weight: VALUE.test(text) ? WEIGHTS.value : 1 }];
    return { term, standIns, isStopWord: isStopWord(text) };
  }

  #expanded(text: string, isKeyword: boolean): QueryWord {
    const word = this.#alone(text);
    if (word.isStopWord || DIGIT.test(text)) return word;
    const taken = new Set([word.term, undefined]);
    // From the highest weight down, so that a term keeps its best.
    const allow = (others: readonly string[], weight: number): void => {
      for (const other of others) {
        const term = this.#vocabulary.termOf(other);
        if (taken.size < taken.add(term).size) word.standIns.push({ term: term as number, weight });
      }
    };
    // In a sentence, a word that the tools use too is seldom cut short: `car` is not `card`.
    if (isKeyword || word.term === undefined) allow(this.#spellings.completionsOf(text), WEIGHTS.completion);
    allow(synonymsOf(text), WEIGHTS.synonym);
    if (word.term === undefined) allow(this.#correctionsOf(text), WEIGHTS.correction);
    allow(this.#spellings.shortFormsOf(text), WEIGHTS.shortForm);
    return word;
  }

  /** The tools may have the word only in the other number. */
  #correctionsOf(text: string): string[] {
    const corrections = this.#spellings.correctionsOf(text);
    if (corrections.length > 0 || text.length < MIN_TYPO_LENGTH) return corrections;
    return otherNumbersOf(text).flatMap((form) => this.#spellings.correctionsOf(form));
  }
}
