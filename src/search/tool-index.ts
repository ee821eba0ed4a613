import { firstsThenRest } from "./groups";
import { NameIndex } from "./name-index";
import { MAX_KEYWORDS } from "./query-terms";
import { TextIndex } from "./text-index";
import type { SearchDocument } from "./types";

const LIST_ITEM = /[^\s,;|"'`()[\]]+/g;
/** Has a separator or an inner capital, so it is no ordinary word. */
const IDENTIFIER = /[^\W_][_./:-]+[^\W_]|[a-z][A-Z]/;
/** How some agents teach their models to ask for tools by name. */
const SELECT = /^select:/;
const LIST_MARK = /^select:|[,;|]/;
/** A namespace is too common a word for BM25 to weigh, yet `github read file` means GitHub's. */
const NAMESPACE_BONUS = 1.5;

/** Ranks tools, which it knows by their positions. It holds none of them, so it keeps none alive. */
export class ToolIndex {
  readonly #toolNames: string[];
  readonly #names: NameIndex;
  readonly #text: TextIndex;

  constructor(documents: readonly SearchDocument[]) {
    this.#toolNames = documents.map(({ name }) => name);
    this.#names = new NameIndex(documents);
    this.#text = new TextIndex(documents);
  }

  namesAt(positions: readonly number[]): string[] {
    return positions.map((position) => this.#toolNames[position] as string);
  }

  named(name: string): readonly number[] {
    return this.#names.named(name);
  }

  inNamespace(namespace: string): readonly number[] {
    return this.#names.inNamespace(namespace);
  }

  /**
   * The tools that the query names, and those that its words match best, each best first. Both may hold a tool.
   * `best` gives the best few of any group.
   */
  search(
    query: string,
    limit: number,
  ): { named: number[]; matching: number[]; best(group: readonly number[]): number[] } {
    const scores = this.#text.score(query);
    const pieces = query.replace(SELECT, "").match(LIST_ITEM) ?? [];
    if (pieces.length <= MAX_KEYWORDS) {
      for (const members of new Set(pieces.map((piece) => this.inNamespace(piece)))) {
        for (const document of members) (scores[document] as number) *= NAMESPACE_BONUS;
      }
    }
    const best = (group: readonly number[]): number[] => bestOf(scores, limit, group);
    const { tools, namespace } = this.#names.meaningsOf(query);
    const listed = firstsThenRest(this.#namesIn(pieces, LIST_MARK.test(query)).map(best));
    return {
      named: tools.flatMap(best).concat(listed, best(namespace), namespace),
      matching: bestOf(scores, limit),
      best,
    };
  }

  /**
   * In a sentence, "search" is a word even if a tool has that name. In a list of names it is a name. Unless commas
   * mark it as one, "list labels" is no list of `issues.list` and `search.labels`.
   */
  #namesIn(pieces: string[], isMarked: boolean): (readonly number[])[] {
    const isName = (word: string): boolean =>
      isMarked || pieces.length === 1 ? this.named(word).length > 0 : this.#names.isWholeName(word);
    const isList = pieces.every((piece) => IDENTIFIER.test(piece) || isName(piece));
    const names = isList ? pieces : pieces.filter((piece) => IDENTIFIER.test(piece));
    return [...new Set(names.map((name) => this.named(name)))];
  }
}

/** The best of `group`, or else of all that scored. Ties keep the tools' order. */
function bestOf(scores: Float32Array, limit: number, group?: readonly number[]): number[] {
  const best: number[] = [];
  let floor = group ? -1 : 0;
  for (let at = 0, count = (group ?? scores).length; at < count; at++) {
    const document = group ? (group[at] as number) : at;
    const score = scores[document] as number;
    if (score <= floor) continue;
    let place = Math.min(best.length, limit - 1);
    for (; place > 0 && (scores[best[place - 1] as number] as number) < score; place--) {
      best[place] = best[place - 1] as number;
    }
    best[place] = document;
    if (best.length === limit) floor = scores[best[limit - 1] as number] as number;
  }
  return best;
}
