import { type Field, Postings } from "./postings";
import { schemaText } from "./schema-text";
import type { SearchDocument } from "./types";
import { Vocabulary } from "./vocabulary";
import { chunksOf, isStopWord, wordsOf } from "./words";

const E = (k: string, d: number) => Number(process.env[k] ?? d);

const COMPLETION_WEIGHT = E("CW", 0.6);
const KNOWN_COMPLETION_WEIGHT = E("KW", 0.3);
const CORRECTION_WEIGHT = E("TW", 0.6);
const REP = E("REP", 0);
const MAX_EXPANDED_WORDS = 32;

export class TextIndex {
  readonly #vocabulary = new Vocabulary();
  readonly #postings: Postings;
  readonly #scores: Float32Array;
  readonly #best: Float32Array;

  constructor(documents: readonly SearchDocument[]) {
    const field = (weight: number, lengthPenalty: number): Field => ({
      weight,
      lengthPenalty,
      terms: [],
      ends: [],
    });
    const name = field(E("WN", 2), E("BN", 0.75));
    const description = field(1, E("BD", 0.75));
    const values = field(E("WV", 1), E("BV", 0.75));
    const parameterNames = field(E("WP", 0.4), E("BP", 0.75));
    const parameterProse = field(E("WT", 0.4), E("BP", 0.75));
    const fields = [name, description, values, parameterNames, parameterProse];
    const vocabulary = this.#vocabulary;
    for (const document of documents) {
      const schema = schemaText(document.parameters);
      for (const word of chunksOf(document.name).flatMap(wordsOf)) name.terms.push(vocabulary.add(word));
      vocabulary.read(document.description ?? "", description.terms);
      vocabulary.read(schema.values.join(" "), values.terms);
      vocabulary.read(schema.names.join(" "), parameterNames.terms);
      vocabulary.read(schema.prose.join(" "), parameterProse.terms);
      for (const { terms, ends } of fields) ends.push(terms.length);
    }
    vocabulary.seal();
    this.#postings = new Postings(fields, vocabulary.size, documents.length);
    this.#scores = new Float32Array(documents.length);
    this.#best = new Float32Array(documents.length);
  }

  score(query: string): Float32Array {
    this.#scores.fill(0);
    const vocabulary = this.#vocabulary;
    const all = chunksOf(query).flatMap(wordsOf);
    const words = new Set(all);
    const seen = new Set<number>();
    let expanded = 0;
    for (const word of words) {
      if (isStopWord(word)) continue;
      const term = vocabulary.termOf(word);
      const alts: [number, number][] = [];
      if (term !== undefined) {
        if (seen.has(term)) continue;
        seen.add(term);
        alts.push([term, this.#postings.rarity(term)]);
      }
      if (!/\d/.test(word) && expanded++ < MAX_EXPANDED_WORDS) {
        const cap = alts[0]?.[1] ?? Infinity;
        for (const t of vocabulary.completionsOf(word))
          alts.push([
            t,
            Math.min(cap, this.#postings.rarity(t)) *
              (term === undefined ? COMPLETION_WEIGHT : KNOWN_COMPLETION_WEIGHT),
          ]);
        if (term === undefined)
          for (const t of vocabulary.correctionsOf(word))
            alts.push([t, this.#postings.rarity(t) * CORRECTION_WEIGHT]);
      }
      const rep = 1 + REP * Math.log(all.filter((w) => w === word).length);
      const { starts, documents, strengths } = this.#postings;
      this.#best.fill(0);
      for (const [t, w] of alts)
        for (let at = starts[t]!; at < starts[t + 1]!; at++) {
          const d = documents[at]!;
          const s = strengths[at]! * w * rep;
          if (s > this.#best[d]!) {
            this.#scores[d]! += s - this.#best[d]!;
            this.#best[d] = s;
          }
        }
    }
    return this.#scores;
  }
}
