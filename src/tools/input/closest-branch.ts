import { allowsKindOf, conjunctsOf, requiredKeysOf, type SchemaNode, withoutAliases } from "../schema/node";
import { getsDefault } from "./tests";
import { accepts } from "./validator";

type Field = [key: string, schema: SchemaNode];

/** Of a union that refuses an object or a list, the branch that was meant, if only one can have been. */
export function closestBranch(branches: readonly SchemaNode[], value: unknown): SchemaNode | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const takes = ([key, field]: Field): boolean =>
    !Object.hasOwn(value, key) || accepts(field, Reflect.get(value, key));
  const fitting = branches
    .map(withoutAliases)
    .filter(
      (branch) =>
        conjunctsOf(branch).every((part) => !part.values && allowsKindOf(part, value)) &&
        tagsOf(branch).every(takes),
    );
  const complete = narrowed(byEnums(fitting, takes), (branch) =>
    neededKeysOf(branch).every((key) => Object.hasOwn(value, key)),
  );
  // Fewer branches may have more fields in common.
  const left = byEnums(complete, takes);
  return left.length === 1 ? left[0] : undefined;
}

/** A field for which every branch has its own words tells them apart too. */
function byEnums(branches: SchemaNode[], takes: (field: Field) => boolean): SchemaNode[] {
  const [first = new Set<string>(), ...others] = branches.map(enumeratedKeysOf);
  const shared = [...first].filter((key) => others.every((keys) => keys.has(key)));
  return shared.reduce(
    (left, key) =>
      narrowed(left, (branch) => fieldsOf(branch).every((field) => field[0] !== key || takes(field))),
    branches,
  );
}

/** The fields that have one possible value. */
export function tagsOf(node: SchemaNode): Field[] {
  return fieldsOf(node).filter(([, field]) => withoutAliases(field).values?.length === 1);
}

/** The required fields that no default fills. */
export function neededKeysOf(node: SchemaNode): string[] {
  const required = requiredKeysOf(node);
  for (const [key, field] of fieldsOf(node))
    if (required.has(key) && getsDefault(field)) required.delete(key);
  return [...required];
}

function fieldsOf(node: SchemaNode): Field[] {
  return conjunctsOf(node).flatMap(({ properties = [] }) => [...properties]);
}

/** TypeBox spells an enum as a union of constants. */
function enumeratedKeysOf(branch: SchemaNode): Set<string> {
  const isEnum = (node: SchemaNode): boolean => (node.anyOf ?? [node]).every(({ values }) => values);
  return new Set(fieldsOf(branch).flatMap(([key, field]) => (isEnum(withoutAliases(field)) ? key : [])));
}

function narrowed(branches: SchemaNode[], fits: (branch: SchemaNode) => boolean): SchemaNode[] {
  const left = branches.filter(fits);
  return left.length > 0 ? left : branches;
}
