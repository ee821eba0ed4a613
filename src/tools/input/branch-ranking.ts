import { allowsKindOf, partsOf, type SchemaNode, withoutAliases } from "../schema/node";
import { isOfObjectKind, rewriteChildren } from "./rewrite";
import { accepts } from "./validator";

const listedKeys = new WeakMap<SchemaNode, Set<string>>();

/**
 * An open object takes another branch's fields too, so the branch that lists most of a value's is the one meant.
 * Serves one input, whose parts it remembers.
 */
export class BranchRanking {
  readonly #scores = new Map<SchemaNode, Map<object, number>>();

  /** Groups of equals, best first. */
  order(branches: SchemaNode[], value: unknown): SchemaNode[][] {
    const rivals = branches.filter((branch) => mayHold(branch, value));
    if (rivals.length <= 1) return [rivals];
    const groups = Map.groupBy(rivals, (branch) => this.#score(branch, value));
    return [...groups].sort(([a], [b]) => b - a).map(([, equals]) => equals);
  }

  /** Fields further in add less than 1: they decide only between lists, records and other equals. */
  #score(node: SchemaNode, value: unknown): number {
    if (typeof value !== "object" || value === null) return 0;
    const scores = this.#scores.getOrInsertComputed(node, () => new Map());
    return scores.getOrInsertComputed(value, () => {
      // Ends a cycle.
      scores.set(value, 0);
      let inner = 0;
      rewriteChildren(node, value, (child, item) => {
        inner += this.#score(child, item);
        return item;
      });
      const own = isOfObjectKind(value)
        ? Object.keys(value).filter((key) => value[key] !== undefined && keysOf(node).has(key)).length
        : 0;
      return Math.max(own + inner / (inner + 1), ...partsOf(node).map((part) => this.#score(part, value)));
    });
  }
}

/** Rules out what no default could mend, such as another tag. That spares most unions a ranking. */
function mayHold(branch: SchemaNode, value: unknown): boolean {
  const node = withoutAliases(branch);
  if (!allowsKindOf(node, value)) return false;
  if (!node.properties || !isOfObjectKind(value)) return true;
  for (const [key, field] of node.properties) {
    const given = Object.hasOwn(value, key) ? value[key] : undefined;
    if (given !== undefined && typeof given !== "object" && !accepts(field, given)) return false;
  }
  return true;
}

function keysOf(node: SchemaNode): Set<string> {
  return listedKeys.getOrInsertComputed(
    node,
    () =>
      new Set([...(node.properties?.keys() ?? []), ...partsOf(node).flatMap((part) => [...keysOf(part)])]),
  );
}
