import { cached } from "../lazy";
import { defaultOf, type SchemaNode } from "../schema/node";
import { isFields, nodesLeadingTo, rewriteChildren } from "./rewrite";
import { accepts } from "./validator";

/** Gives a function that returns a value with its defaults, or nothing if the schema has none. */
export function defaultsFor(root: SchemaNode): ((value: unknown) => unknown) | undefined {
  const hasDefault = (field: SchemaNode) => defaultOf(field) !== undefined;
  const relevant = nodesLeadingTo(root, (node) => [...(node.properties?.values() ?? [])].some(hasDefault));
  if (relevant.size === 0) return undefined;
  const defaultFields = new Map<SchemaNode, [string, SchemaNode][]>();
  const makers = new Map<SchemaNode, () => unknown>();
  let filled: Map<SchemaNode, Map<unknown, unknown>> | undefined;

  /** A default that its own schema refuses, such as `null` for a string, is only a remark. */
  const makerFor = (field: SchemaNode): (() => unknown) => {
    const given = defaultOf(field);
    if (typeof given === "function") return () => given();
    // A recursive schema's default must not be filled with itself.
    makers.set(field, () => undefined);
    const value = fill(field, given);
    if (!accepts(field, value)) return () => undefined;
    return typeof value === "object" ? () => structuredClone(value) : () => value;
  };

  const fill = (node: SchemaNode, value: unknown): unknown => {
    if (typeof value !== "object" || value === null || !relevant.has(node)) return value;
    filled ??= new Map();
    const results = cached(filled, node, () => new Map());
    return cached(results, value, () => {
      results.set(value, value);
      return fillAnew(node, value);
    });
  };

  const fillAnew = (node: SchemaNode, value: unknown): unknown => {
    let result = fillOwn(node, rewriteChildren(node, value, fill));
    for (const part of node.allOf ?? []) result = fill(part, result);
    if (node.anyOf) result = fillBranch(node.anyOf, result);
    if (node.oneOf) result = fillBranch(node.oneOf, result);
    const consequence = node.if && (accepts(node.if, result) ? node.then : node.else);
    return consequence ? fill(consequence, result) : result;
  };

  const fillOwn = (node: SchemaNode, value: unknown): unknown => {
    if (!isFields(value)) return value;
    const fields = cached(defaultFields, node, () =>
      [...(node.properties ?? [])].filter(([, field]) => hasDefault(field)),
    );
    let result = value;
    for (const [key, field] of fields) {
      if (value[key] !== undefined && Object.hasOwn(value, key)) continue;
      const made = cached(makers, field, () => makerFor(field))();
      if (made === undefined) continue;
      // Assigning to `__proto__` would set the prototype.
      if (result === value || key === "__proto__") result = { ...result, [key]: made };
      else result[key] = made;
    }
    return result;
  };

  /** A branch that takes the value as it is comes before one that needs its defaults to. */
  const fillBranch = (branches: SchemaNode[], value: unknown): unknown => {
    const branch =
      branches.find((branch) => accepts(branch, value)) ??
      branches.find((branch) => accepts(branch, fill(branch, value)));
    return branch ? fill(branch, value) : value;
  };

  return (value) => {
    try {
      return fillAnew(root, value);
    } finally {
      filled = undefined;
    }
  };
}
