import { nodesLeadingTo, subschemasOf } from "./graph";
import { BROKEN, hasOnly, type SchemaNode, withoutAliases } from "./node";

/** The longest chain of references and combinators on one value. Code may recurse along such a chain. */
const MAX_COMBINATOR_DEPTH = 200;

const heights = new WeakMap<SchemaNode, number>();
const looseness = new WeakMap<SchemaNode, boolean>();

/** Cuts the loops that never reach a property or an item, and keeps a broken spot from refusing values. */
export function repair(node: SchemaNode, depth = 0): number {
  if (!(node.allOf || node.anyOf || node.oneOf || node.not || node.if || node.dependentSchemas)) return 0;
  const known = heights.get(node);
  if (known !== undefined) return known;
  if (depth >= MAX_COMBINATOR_DEPTH) return Number.POSITIVE_INFINITY;

  // A loop that comes back here finds the node too high.
  heights.set(node, Number.POSITIVE_INFINITY);
  let height = 0;
  const bounded = (child: SchemaNode) => {
    const through = repair(child, depth + 1) + 1;
    if (through > MAX_COMBINATOR_DEPTH) return BROKEN;
    height = Math.max(height, through);
    return child;
  };
  for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
    if (node[keyword]) node[keyword] = node[keyword].map(bounded);
  }
  for (const keyword of ["not", "if", "then", "else"] as const) {
    if (node[keyword]) node[keyword] = bounded(node[keyword]);
  }
  for (const [key, child] of node.dependentSchemas ?? []) node.dependentSchemas?.set(key, bounded(child));
  heights.set(node, height);

  if (node.oneOf?.some(isLoose)) {
    node.allOf = [...(node.allOf ?? []), { anyOf: node.oneOf }];
    delete node.oneOf;
  }
  for (const keyword of ["if", "not"] as const) {
    if (!node[keyword] || !isLoose(node[keyword])) continue;
    delete node[keyword];
    if (keyword === "if") delete node.unevaluatedProperties;
    looseness.set(node, true);
  }
  if (node.not && hasOnly(node.not)) {
    node.kinds = [];
    delete node.not;
  }
  if (node.allOf?.some(isBroken)) delete node.unevaluatedProperties;
  return height;
}

function isBroken(node: SchemaNode): boolean {
  return withoutAliases(node).about?.broken === true;
}

/** Whether a node accepts more than it should, for a broken spot at any depth. Each node is walked once. */
function isLoose(root: SchemaNode): boolean {
  const loose = nodesLeadingTo(
    root,
    (node) => looseness.get(node) === true || isBroken(node),
    (node) => {
      if (looseness.has(node)) return [];
      looseness.set(node, false);
      return subschemasOf(node);
    },
  );
  for (const node of loose) looseness.set(node, true);
  return loose.has(root);
}
