import { LIST_KEYWORDS, type SchemaNode, SINGLE_KEYWORDS } from "./node";

const KEYWORDS_OF_MANY = [...LIST_KEYWORDS, "properties", "patternProperties", "dependentSchemas"] as const;

/** The nodes from which one that `matters` can be reached. A pass over a value skips all others. */
export function nodesLeadingTo(
  root: SchemaNode,
  matters: (node: SchemaNode) => boolean,
  within: (node: SchemaNode) => SchemaNode[] = childrenOf,
): Set<SchemaNode> {
  const parents = new Map<SchemaNode, SchemaNode[]>([[root, []]]);
  for (const node of parents.keys()) {
    for (const child of within(node)) parents.getOrInsertComputed(child, () => []).push(node);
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

/** Its children, and the schemas that only test a value, such as `not`. */
export function subschemasOf(node: SchemaNode): SchemaNode[] {
  const children: SchemaNode[] = [];
  for (const keyword of SINGLE_KEYWORDS) if (node[keyword]) children.push(node[keyword]);
  for (const keyword of KEYWORDS_OF_MANY) {
    for (const child of node[keyword]?.values() ?? []) children.push(child);
  }
  return children;
}
