import { isOfKind, type SchemaNode } from "../schema/node";
import type { Fields } from "../values";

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
  if (!isOfObjectKind(value)) return value;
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

export function isOfObjectKind(value: unknown): value is Fields {
  return isOfKind(value, "object");
}

function schemaForKey(node: SchemaNode, key: string): SchemaNode | undefined {
  const listed = node.properties?.get(key);
  if (listed) return listed;
  for (const [pattern, child] of node.patternProperties ?? []) if (pattern.test(key)) return child;
  return node.additionalProperties;
}
