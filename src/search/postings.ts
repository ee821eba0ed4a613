/** One field of every document, as term numbers. */
export interface Field {
  weight: number;
  terms: number[];
  /** Where each document's terms end. */
  ends: number[];
}

/** BM25's k1: how slowly the repeats of a term stop counting. */
const SATURATION = 1.2;
/** BM25's b. Below the usual 0.75, since a tool with a long description is no less likely to be meant. */
const LENGTH_PENALTY = 0.4;

/** For each term, its documents with their BM25F scores worked out, so that a query only adds. */
export class Postings {
  /** The postings of term t are at `starts[t]` up to `starts[t + 1]`. */
  readonly starts: Int32Array;
  readonly documents: Int32Array;
  /** Saturated frequencies, to be multiplied by the term's `rarity`. */
  readonly strengths: Float32Array;
  readonly #documentCount: number;

  constructor(fields: Field[], termCount: number, documentCount: number) {
    this.#documentCount = documentCount;
    const { terms, documents, frequencies, size } = weightedFrequencies(fields, termCount, documentCount);
    const starts = new Int32Array(termCount + 1);
    for (let at = 0; at < size; at++) (starts[(terms[at] as number) + 1] as number)++;
    for (let term = 0; term < termCount; term++) (starts[term + 1] as number) += starts[term] as number;

    this.starts = starts;
    this.documents = new Int32Array(size);
    this.strengths = new Float32Array(size);
    const next = starts.slice();
    for (let at = 0; at < size; at++) {
      const slot = (next[terms[at] as number] as number)++;
      const frequency = frequencies[at] as number;
      this.documents[slot] = documents[at] as number;
      this.strengths[slot] = frequency / (frequency + SATURATION);
    }
  }

  /** Inverse document frequency, which stays above 0 for a term that every document has. */
  rarity(term: number): number {
    const count = (this.starts[term + 1] as number) - (this.starts[term] as number);
    return Math.log(1 + (this.#documentCount - count + 0.5) / (count + 0.5));
  }
}

/** One row for each term of each document, summed over the fields. */
function weightedFrequencies(fields: Field[], termCount: number, documentCount: number) {
  const capacity = fields.reduce((sum, field) => sum + field.terms.length, 0);
  const terms = new Int32Array(capacity);
  const documents = new Int32Array(capacity);
  const frequencies = new Float32Array(capacity);
  const lastRow = new Int32Array(termCount).fill(-1);
  const averages = fields.map(averageLength);
  let size = 0;
  for (let document = 0; document < documentCount; document++) {
    const firstRow = size;
    for (const [index, field] of fields.entries()) {
      const start = field.ends[document - 1] ?? 0;
      const end = field.ends[document] as number;
      const relativeLength = (end - start) / (averages[index] as number);
      const weight = field.weight / (1 + LENGTH_PENALTY * (relativeLength - 1));
      for (let at = start; at < end; at++) {
        const term = field.terms[at] as number;
        if ((lastRow[term] as number) < firstRow) {
          terms[size] = term;
          documents[size] = document;
          lastRow[term] = size++;
        }
        (frequencies[lastRow[term] as number] as number) += weight;
      }
    }
  }
  return { terms, documents, frequencies, size };
}

/** Among the documents that have the field: few tools have enums, and those are not long for it. */
function averageLength({ terms, ends }: Field): number {
  return terms.length / ends.filter((end, document) => end > (ends[document - 1] ?? 0)).length;
}
