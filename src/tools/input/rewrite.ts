import { cached } from "../lazy";
import { isOfKind, type SchemaNode } from "../schema/node";

export type Fields = Record<string, unknown>;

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

/** Replaces the items or fields of a value. It copies the value if any changes, and never alters it. */
export function rewriteChildren(
  node: SchemaNode,
  value: unknown,
  rewrite: (child: SchemaNode, held: unknown, key: string | number) => unknown,
): unknown {
  if (Array.isArray(value)) {
    let items: unknown[] = value;
    for (let index = 0; index < value.length; index++) {
      const child = node.prefixItems?.[index] ?? node.items;
      const next = child ? rewrite(child, value[index], index) : value[index];
      if (Object.is(next, value[index])) continue;
      if (items === value) items = value.slice();
      items[index] = next;
    }
    return items;
  }
  if (!isFields(value)) return value;
  let fields = value;
  for (const key of Object.keys(value)) {
    const child = schemaForKey(node, key);
    const next = child && value[key] !== undefined ? rewrite(child, value[key], key) : value[key];
    if (Object.is(next, value[key])) continue;
    if (fields === value) fields = { ...value };
    fields[key] = next;
  }
  return fields;
}

export function isFields(value: unknown): value is Fields {
  return isOfKind(value, "object");
}

function schemaForKey(node: SchemaNode, key: string): SchemaNode | undefined {
  const listed = node.properties?.get(key);
  if (listed) return listed;
  for (const [pattern, child] of node.patternProperties ?? []) if (pattern.test(key)) return child;
  return node.additionalProperties;
}
