import { cached } from "../lazy";
import type { SchemaNode } from "./node";

/** The nodes from which one that `matters` can be reached. A pass over a value skips all others. */
export function nodesLeadingTo(
  root: SchemaNode,
  matters: (node: SchemaNode) => boolean,
  within: (node: SchemaNode) => SchemaNode[] = childrenOf,
): Set<SchemaNode> {
  const parents = new Map<SchemaNode, SchemaNode[]>([[root, []]]);
  for (const node of parents.keys()) {
    for (const child of within(node)) cached(parents, child, () => []).push(node);
  }
  const leading = new Set([...parents.keys()].filter(matters));
  for (const node of leading) for (const parent of parents.get(node) ?? []) leading.add(parent);
  return leading;
}

export function childrenOf(node: SchemaNode): SchemaNode[] {
  const { properties, patternProperties, prefixItems, allOf, anyOf, oneOf } = node;
  const children: SchemaNode[] = [];
  for (const child of [node.items, node.additionalProperties, node.then, node.else])
    if (child) children.push(child);
  for (const list of [properties, patternProperties, prefixItems, allOf, anyOf, oneOf]) {
    if (list) for (const child of list.values()) children.push(child);
  }
  return children;
}
