import type { ErrorObject } from "ajv";
import { constraintsOf, valuesText } from "../schema/facts";
import { type SchemaNode, withoutAliases } from "../schema/node";
import { errorsOf } from "./ajv";
import { closestBranch, neededKeysOf, tagsOf } from "./closest-branch";
import { DATE_TIME_EXAMPLES, MAX_PROBLEMS, mismatch, type Path, type Problem, received } from "./outcome";
import { getsDefault } from "./tests";
import { accepts } from "./validator";

const MAX_EXPECTED_DEPTH = 3;
/** Formats that refuse what looks right, such as a time with no zone. Their name alone would not mend it. */
const FORMAT_ADVICE = new Map<unknown, string>([
  ["date-time", `like "${DATE_TIME_EXAMPLES[0]}"`],
  ["iso-date-time", `like "${DATE_TIME_EXAMPLES[0]}"`],
  ["iso-time", 'like "09:00:00Z"'],
  ["date", 'like "2030-01-31"'],
  ["time", 'like "09:00:00Z"'],
  ["duration", 'like "PT1H30M"'],
  ["uri", "with a scheme, and percent-encoded"],
]);

/** Says why a node refuses a value, in the terms of the tool's signature. */
export function explain(root: SchemaNode, input: unknown): Problem[] {
  const problems = new Map<string, Problem>();
  const open: [SchemaNode, unknown][] = [];
  const report = (problem: Problem) =>
    problems.set(`${problem.path.join("\0")}\0${problem.message}`, problem);
  let steps = 0;

  const visit = (alias: SchemaNode, value: unknown, path: Path, isInBranch: boolean) => {
    const node = withoutAliases(alias);
    if (open.some(([other, held]) => other === node && held === value)) {
      return report({ path, message: "contains itself" });
    }
    open.push([node, value]);
    const errors = errorsOf(node, value, accepts);
    for (const { error, origin } of errors) {
      // The same problem may be reached by very many routes.
      if (problems.size > MAX_PROBLEMS || (problems.size > 0 && ++steps > 100 * MAX_PROBLEMS)) break;
      // In a union that no branch fits, defaults have not been filled in.
      const missing = origin.node.properties?.get(error.params.missingProperty);
      if (isInBranch && missing && getsDefault(missing)) continue;
      const at = [...path, ...stepsOf(error, value)];
      const branch = origin.isLink ? origin.node : meantBranch(origin.node, error);
      if (branch) visit(branch, error.data, at, isInBranch || !origin.isLink);
      else if (error.keyword !== "if") report(problemOf(error, origin.node, at));
    }
    for (const { check, error } of errors.length === 0 ? (node.refinements ?? []) : []) {
      if (!check(value)) report({ path, message: `${error(value)}, got ${received(value)}` });
    }
    return open.pop();
  };
  visit(root, input, [], false);
  // TypeBox's global policy can make its compiler stricter than ajv.
  return problems.size > 0 ? [...problems.values()] : [mismatch([], expected(root), input)];
}

function meantBranch(node: SchemaNode, { keyword, params, data }: ErrorObject): SchemaNode | undefined {
  const fitsNone = (keyword === "anyOf" || keyword === "oneOf") && !params.passingSchemas;
  return fitsNone ? closestBranch(node[keyword] ?? [], data) : undefined;
}

function stepsOf({ instancePath }: ErrorObject, holder: unknown): Path {
  if (!instancePath) return [];
  const key = instancePath.slice(1).replaceAll("~1", "/").replaceAll("~0", "~");
  return [Array.isArray(holder) ? Number(key) : key];
}

function problemOf({ keyword, params, data }: ErrorObject, node: SchemaNode, path: Path): Problem {
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (extra !== undefined) {
    const known = [...(node.properties?.keys() ?? [])].slice(0, 40).join(", ");
    return { path: [...path, extra], message: `unknown property${known && `; the properties are ${known}`}` };
  }
  if (params.missingProperty !== undefined) {
    const field = node.properties?.get(params.missingProperty);
    const reason = params.property === undefined ? "required" : `required beside ${params.property}`;
    return mismatch([...path, params.missingProperty], `${expected(field ?? {})} (${reason})`, undefined);
  }
  if (keyword === "propertyNames") {
    return mismatch(path, `keys that are ${expected(node.propertyNames ?? {})}`, params.propertyName);
  }
  if (keyword === "contains") {
    const count = `${params.minContains} ${params.maxContains === undefined ? "or more" : `to ${params.maxContains}`}`;
    return mismatch(path, `${count} items that are ${expected(node.contains ?? {})}`, data);
  }
  if (keyword === "not") return mismatch(path, `anything but ${expected(node.not ?? {})}`, data);
  if (keyword === "anyOf" || keyword === "oneOf") {
    const choices = alternatives(node[keyword] ?? [], 1);
    return mismatch(path, params.passingSchemas ? `only one of: ${choices}` : choices, data);
  }
  if (keyword.endsWith("Items") && node.prefixItems) {
    return mismatch(
      path,
      `an array of at ${keyword === "minItems" ? "least" : "most"} ${params.limit}`,
      data,
    );
  }
  return mismatch(path, expected(node), data);
}

function expected(alias: SchemaNode, depth = 0): string {
  const node = withoutAliases(alias);
  if (node.values) return valuesText(node.values);
  const branches = node.anyOf ?? node.oneOf;
  if (depth < MAX_EXPECTED_DEPTH && !node.kinds) {
    if (branches) return alternatives(branches, depth + 1);
    if (node.allOf) return node.allOf.map((part) => expected(part, depth + 1)).join(" and ");
  }
  const kinds = node.kinds?.join(" or ") ?? (node.required || node.properties ? "object" : "a value");
  const tags = new Map(tagsOf(node).map(([key, field]) => [key, `${key}: ${expected(field)}`]));
  const keys = [...tags.values(), ...neededKeysOf(node).filter((key) => !tags.has(key))];
  const facts = constraintsOf(node).join(", ");
  return [
    kinds || "nothing",
    keys.length > 0 && `with ${keys.join(", ")}`,
    facts && `(${facts})`,
    FORMAT_ADVICE.get(node.format),
  ]
    .filter(Boolean)
    .join(" ");
}

function alternatives(branches: readonly SchemaNode[], depth: number): string {
  return branches.map((branch) => expected(branch, depth)).join(" | ");
}
