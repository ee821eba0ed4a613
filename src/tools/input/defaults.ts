import { childrenOf, nodesLeadingTo } from "../schema/graph";
import { defaultOf, hasOnly, requiredKeysOf, type SchemaNode, withoutAliases } from "../schema/node";
import type { ApplyDefaults } from "../types";
import type { Fields } from "../values";
import { BranchRanking } from "./branch-ranking";
import { isOfObjectKind, rewriteChildren } from "./rewrite";
import { accepts } from "./validator";

interface Plan {
  /** The node's own fields that have a default. */
  readonly fields: readonly { readonly key: string; readonly make: () => unknown }[];
  /** Whether more defaults lie further in. */
  readonly goesOn: boolean;
}

/** With `isWary`, a default is left out if it breaks a rule that spans fields, such as `oneOf`. That takes longer. */
type Filler = (value: unknown, isWary?: boolean) => unknown;

/** Gives a function that returns a value with its defaults, or nothing if the schema has none. */
export function defaultsFor(root: SchemaNode, which: ApplyDefaults): Filler | undefined {
  const fieldsOf = (node: SchemaNode) =>
    [...(node.properties ?? [])].filter(
      ([key, field]) => defaultOf(field) !== undefined && (which === "all" || node.required?.includes(key)),
    );
  const relevant = nodesLeadingTo(root, (node) => fieldsOf(node).length > 0);
  if (relevant.size === 0) return undefined;
  const plans = new Map<SchemaNode, Plan>();
  let ranking: BranchRanking | undefined;
  let filled: Map<SchemaNode, Map<unknown, unknown>> | undefined;
  let fillChild: (node: SchemaNode, value: unknown) => unknown;

  const planFor = (node: SchemaNode): Plan => {
    const plan = {
      fields: fieldsOf(node).map(([key, field]) => ({ key, make: makerFor(field) })),
      goesOn: childrenOf(node).some((child) => relevant.has(child)),
    };
    plans.set(node, plan);
    return plan;
  };

  /** A default that its own schema refuses, such as `null` for a string, is only a remark. */
  const makerFor = (field: SchemaNode): (() => unknown) => {
    const given = defaultOf(field);
    if (typeof given === "function") return () => given();
    let isWeighed = false;
    let value: unknown;
    return () => {
      if (!isWeighed) {
        // Set first, as a recursive schema's default must not be filled with itself.
        isWeighed = true;
        const whole = fill(field, given);
        if (accepts(field, whole)) value = whole;
      }
      return typeof value === "object" ? structuredClone(value) : value;
    };
  };

  const fill = (node: SchemaNode, value: unknown): unknown => {
    if (typeof value !== "object" || value === null || !relevant.has(node)) return value;
    filled ??= new Map();
    const results = filled.getOrInsertComputed(node, () => new Map());
    return results.getOrInsertComputed(value, () => {
      results.set(value, value);
      return fillAnew(node, value);
    });
  };

  const fillAnew = (node: SchemaNode, value: unknown): unknown => {
    const plan = plans.get(node) ?? planFor(node);
    let result = plan.goesOn ? rewriteChildren(node, value, fillChild) : value;
    if (plan.fields.length > 0 && isOfObjectKind(result)) result = withFields(result, plan);
    if (!plan.goesOn) return result;
    for (const part of node.allOf ?? []) result = fill(part, result);
    if (node.anyOf) result = fillBranch(node.anyOf, result);
    if (node.oneOf) result = fillBranch(node.oneOf, result);
    const consequence = node.if && (accepts(node.if, result) ? node.then : node.else);
    return consequence ? fill(consequence, result) : result;
  };

  /** Of equal branches, one that takes the value as it is comes before one that needs its defaults to. */
  const fillBranch = (branches: SchemaNode[], value: unknown): unknown => {
    ranking ??= new BranchRanking();
    for (const equals of ranking.order(branches, value)) {
      const branch =
        equals.find((branch) => accepts(branch, value)) ??
        equals.find((branch) => accepts(branch, fill(branch, value)));
      if (branch) return fill(branch, value);
    }
    return value;
  };

  const fillWarily = (node: SchemaNode, value: unknown): unknown =>
    withoutConflicts(withoutAliases(node), value, fill(node, value));

  return (value, isWary) => {
    fillChild = isWary ? fillWarily : fill;
    try {
      return isWary ? fillWarily(root, value) : fillAnew(root, value);
    } finally {
      filled = ranking = undefined;
    }
  };
}

function withFields(value: Fields, { fields }: Plan): Fields {
  let result = value;
  for (const { key, make } of fields) {
    if (value[key] !== undefined && Object.hasOwn(value, key)) continue;
    const made = make();
    if (made === undefined) continue;
    if (result === value) result = { ...value };
    // Assigning to `__proto__` would set the prototype.
    if (key === "__proto__") result = { ...result, [key]: made };
    else result[key] = made;
  }
  return result;
}

/** Of the fields that `filled` adds to `given`, keeps the required ones and those that the node takes beside them. */
function withoutConflicts(node: SchemaNode, given: unknown, filled: unknown): unknown {
  if (filled === given || !isOfObjectKind(given) || !isOfObjectKind(filled)) return filled;
  if (hasOnly(node, "kinds", "properties", "required", "additionalProperties") || accepts(node, filled))
    return filled;
  const required = requiredKeysOf(node);
  const { firm = [], spare = [] } = Object.groupBy(Object.entries(filled), ([key]) =>
    required.has(key) || (given[key] !== undefined && Object.hasOwn(given, key)) ? "firm" : "spare",
  );
  let kept = Object.fromEntries(firm);
  for (const [key, value] of spare) {
    const trial = { ...kept, [key]: value };
    if (accepts(node, trial)) kept = trial;
  }
  // If nothing helps, the fault lies elsewhere, and missing defaults would only add to it.
  return accepts(node, kept) ? kept : filled;
}
