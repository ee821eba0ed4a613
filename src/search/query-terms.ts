import { synonymsOf } from "./synonyms";
import type { Vocabulary } from "./vocabulary";
import { isStopWord, wordsOf } from "./words";

/** What a match is worth, beside 1 for the word itself. */
const WEIGHTS = {
  /** `repo` for `repository`. */
  completion: 0.7,
  synonym: 0.5,
  /** `repository` for `repo`. */
  shortForm: 0.4,
  correction: 0.5,
  /** Numbers and lone letters are mostly the values of arguments. */
  value: 0.3,
};
/** Up to this many words are keywords rather than a sentence. */
export const MAX_KEYWORDS = 5;
/** Later words match only themselves, which bounds the work for a huge query. */
const MAX_EXPANDED_WORDS = 48;
const VALUE = /^(?:\d+|[a-z])$/;
const DIGIT = /\d/;

/** One word of a query. A document scores by the best of the terms that may stand for it. */
export interface QueryWord {
  /** The word's own term, if any document has it. */
  term: number | undefined;
  weights: Map<number, number>;
  /** Tells `turn_on` from `turn_off`, but makes no match by itself. */
  isFiller: boolean;
}

export function queryWords(query: string, vocabulary: Vocabulary): QueryWord[] {
  const written = wordsOf(query);
  const isKeywords = written.length <= MAX_KEYWORDS;
  const onlyStopWords = written.every(isStopWord);
  const seen = new Set<number | string>();
  const words: QueryWord[] = [];
  for (const word of isKeywords ? [...written, ...compoundsIn(written, vocabulary)] : written) {
    const term = vocabulary.termOf(word);
    if (seen.has(term ?? word)) continue;
    seen.add(term ?? word);

    const weights = new Map<number, number>();
    const allow = (standIns: readonly string[], weight: number): void => {
      for (const standIn of standIns) {
        const other = vocabulary.termOf(standIn);
        if (other !== undefined && weight > (weights.get(other) ?? 0)) weights.set(other, weight);
      }
    };
    if (term !== undefined) weights.set(term, VALUE.test(word) ? WEIGHTS.value : 1);
    if (seen.size <= MAX_EXPANDED_WORDS && !isStopWord(word) && !DIGIT.test(word)) {
      // In a sentence, a word that the tools use too is seldom cut short: `car` is not `card`.
      if (isKeywords || term === undefined)
        allow(vocabulary.spellings.completionsOf(word), WEIGHTS.completion);
      allow(synonymsOf(word), WEIGHTS.synonym);
      allow(vocabulary.spellings.shortFormsOf(word), WEIGHTS.shortForm);
      if (term === undefined) allow(vocabulary.spellings.correctionsOf(word), WEIGHTS.correction);
    }
    if (weights.size > 0) words.push({ term, weights, isFiller: isStopWord(word) && !onlyStopWords });
  }
  return words;
}

/** Neighbours that the tools write as one word: `log in`, `screen shot`. */
function compoundsIn(words: string[], vocabulary: Vocabulary): string[] {
  return words
    .slice(1)
    .map((word, at) => `${words[at]}${word}`)
    .filter((compound) => vocabulary.termOf(compound) !== undefined);
}
