import { bareNameOf } from "./name-index";
import { type Field, Postings } from "./postings";
import { QueryReader, type QueryWord } from "./query-terms";
import { schemaText } from "./schema-text";
import type { SearchDocument } from "./types";
import { Vocabulary } from "./vocabulary";

/** The most that a score rises, when the query has every word of the tool's name. */
const WHOLE_NAME_BONUS = 0.4;

/** Scores documents by BM25F, raised by how much of a document's name the query covers. */
export class TextIndex {
  readonly #queries: QueryReader;
  readonly #text: Postings;
  /** The words of each name without its prefix, and their summed rarity, which is never 0. */
  readonly #names: Postings;
  readonly #nameRarity: Float32Array;
  // Scratch space that every query reuses, one number a document.
  readonly #scores: Float32Array;
  readonly #covered: Float32Array;
  readonly #best: Float32Array;

  constructor(documents: readonly SearchDocument[]) {
    const vocabulary = new Vocabulary();
    const name = field(2);
    const description = field(1);
    const values = field(1);
    const parameters = field(0.5);
    const bareName = field(1);
    const fields = [name, description, values, parameters];
    for (const document of documents) {
      const schema = schemaText(document.parameters);
      const bare = bareNameOf(document.name);
      vocabulary.read(document.name.slice(0, document.name.length - bare.length), name.terms);
      vocabulary.readName(bare, name.terms, bareName.terms);
      vocabulary.read(document.description, description.terms);
      vocabulary.read(schema.values, values.terms);
      vocabulary.read(schema.prose, parameters.terms);
      for (const { terms, ends } of fields) ends.push(terms.length);
      bareName.ends.push(bareName.terms.length);
    }
    this.#queries = new QueryReader(vocabulary, vocabulary.seal());
    this.#text = new Postings(fields, vocabulary.size, documents.length);
    this.#names = new Postings([bareName], vocabulary.size, documents.length);
    this.#nameRarity = new Float32Array(documents.length).fill(1e-6);
    for (let term = 0; term < vocabulary.size; term++) this.#addToNames(this.#nameRarity, term, 1);
    this.#scores = new Float32Array(documents.length);
    this.#covered = new Float32Array(documents.length);
    this.#best = new Float32Array(documents.length);
  }

  /** Each document's score, or 0 for no match. The next query overwrites the array. */
  score(query: string): Float32Array {
    const scores = this.#scores.fill(0);
    const covered = this.#covered.fill(0);
    const coverage = new Map<number, number>();
    const words = this.#queries.read(query);
    const onlyStopWords = words.every((word) => word.isStopWord);
    for (const word of words) {
      // A stop word tells `turn_on` from `turn_off`, but beside other words it makes no match.
      if (onlyStopWords || !word.isStopWord) this.#addWord(word);
      for (const { term, weight } of word.standIns)
        coverage.set(term, Math.max(weight, coverage.get(term) ?? 0));
    }
    for (const [term, weight] of coverage) this.#addToNames(covered, term, weight);
    for (let document = 0; document < scores.length; document++) {
      const share = (covered[document] as number) / (this.#nameRarity[document] as number);
      (scores[document] as number) *= 1 + WHOLE_NAME_BONUS * share * share;
    }
    return scores;
  }

  #addWord({ term: own, standIns }: QueryWord): void {
    const { starts, documents, strengths } = this.#text;
    const scores = this.#scores;
    const best = this.#best;
    // A rare stand-in must not outscore the word itself.
    const ceiling = own === undefined ? Number.POSITIVE_INFINITY : this.#text.rarity(own);
    for (const { term, weight } of standIns) {
      const worth = weight * Math.min(ceiling, this.#text.rarity(term));
      for (let at = starts[term] as number, end = starts[term + 1] as number; at < end; at++) {
        const document = documents[at] as number;
        const gain = worth * (strengths[at] as number) - (best[document] as number);
        if (gain <= 0) continue;
        (scores[document] as number) += gain;
        (best[document] as number) += gain;
      }
    }
    for (const { term } of standIns) {
      for (let at = starts[term] as number, end = starts[term + 1] as number; at < end; at++) {
        best[documents[at] as number] = 0;
      }
    }
  }

  #addToNames(sums: Float32Array, term: number, weight: number): void {
    const { starts, documents } = this.#names;
    const worth = weight * this.#names.rarity(term);
    for (let at = starts[term] as number, end = starts[term + 1] as number; at < end; at++) {
      (sums[documents[at] as number] as number) += worth;
    }
  }
}

function field(weight: number): Field {
  return { weight, terms: [], ends: [] };
}
