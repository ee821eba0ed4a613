import { nodesLeadingTo, subschemasOf } from "../schema/graph";
import { hasOnly, type SchemaNode } from "../schema/node";
import { type Fields, isObject } from "../values";
import { isOfObjectKind, rewriteChildren } from "./rewrite";

export interface UndefinedFields {
  /** The value without the undefined fields that a validator would take for present. It is never altered. */
  drop(value: unknown): unknown;
  /** Such a field can also let bad input pass, or pick the wrong branch, so a refusal cannot be waited for. */
  readonly mustDropFirst: boolean;
}

/** The quick scan remembers nothing, so past these it may be in a cycle or a part held many times. */
const MAX_SCAN_STEPS = 2 ** 21;
const MAX_SCAN_DEPTH = 64;

/** An object in `const` or `enum` is compared key by key, all the way down. */
const EVERY_LEVEL: SchemaNode = {};
EVERY_LEVEL.items = EVERY_LEVEL;
EVERY_LEVEL.additionalProperties = EVERY_LEVEL;

/** `usesBranch` says that defaults or transforms depend on which branch of an `anyOf` takes a value. */
export function undefinedFieldsFor(root: SchemaNode, usesBranch: boolean): UndefinedFields {
  const relevant = nodesLeadingTo(root, seesKeys, subschemasOf);
  const mustDropFirst = [...relevant].some(({ not, if: condition, contains, oneOf = [], anyOf = [] }) =>
    [not, condition, contains, ...oneOf, ...(usesBranch ? anyOf : [])].some(
      (trial) => trial && relevant.has(trial),
    ),
  );
  relevant.add(EVERY_LEVEL);
  const plans = new Map<SchemaNode, Plan>();

  const drop = (input: unknown): unknown => {
    if (roomAfter(input, MAX_SCAN_STEPS, 0) >= 0) return input;
    const done = new Map<SchemaNode, Map<unknown, unknown>>();
    const visit = (node: SchemaNode, value: unknown): unknown => {
      if (typeof value !== "object" || value === null || !relevant.has(node)) return value;
      const { drops, goesIn, parts } = plans.getOrInsertComputed(node, () => planFor(node, relevant));
      const results = done.getOrInsertComputed(node, () => new Map());
      return results.getOrInsertComputed(value, () => {
        results.set(value, value);
        let result: unknown = drops && isOfObjectKind(value) ? definedOf(value) : value;
        for (const holder of goesIn) result = rewriteChildren(holder, result, visit);
        for (const part of parts) result = visit(part, result);
        return result;
      });
    };
    return visit(root, input);
  };
  return { drop, mustDropFirst };
}

/** For a schema that cannot be followed. */
export function withoutUndefinedFields(value: unknown): unknown {
  return undefinedFieldsFor(EVERY_LEVEL, false).drop(value);
}

/** Negative if the value has an undefined field, or the scan gave up. Far cheaper than following the schema. */
function roomAfter(value: unknown, room: number, depth: number): number {
  let left = room - 1;
  if (typeof value !== "object" || value === null) return left;
  if (depth > MAX_SCAN_DEPTH) return -1;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length && left >= 0; i++) left = roomAfter(value[i], left, depth + 1);
  } else if (!ArrayBuffer.isView(value)) {
    for (const key in value) {
      const field = (value as Fields)[key];
      left = field === undefined ? -1 : roomAfter(field, left, depth + 1);
      if (left < 0) break;
    }
  }
  return left;
}

interface Plan {
  readonly drops: boolean;
  /** Nodes whose items and fields apply to those of the value. */
  readonly goesIn: readonly SchemaNode[];
  /** Nodes that apply to the value itself. */
  readonly parts: readonly SchemaNode[];
}

function planFor(node: SchemaNode, relevant: ReadonlySet<SchemaNode>): Plan {
  const among = (nodes: (SchemaNode | undefined)[]) =>
    nodes.filter((each): each is SchemaNode => each !== undefined && relevant.has(each));
  const parts = among([
    ...[node.allOf, node.anyOf, node.oneOf, node.not, node.if, node.then, node.else].flat(),
    ...(node.dependentSchemas?.values() ?? []),
    hasObjectValues(node) ? EVERY_LEVEL : undefined,
  ]);
  const goesIn: SchemaNode[] = [
    node,
    ...among([node.contains, node.unevaluatedItems]).map((items) => ({ items })),
    ...among([node.unevaluatedProperties]).map((additionalProperties) => ({ additionalProperties })),
    // A key may match several patterns, or a pattern and a property.
    ...[...(node.patternProperties ?? [])]
      .filter(([, child]) => relevant.has(child))
      .map((entry) => ({ patternProperties: new Map([entry]) })),
  ];
  return { drops: seesKeys(node), goesIn, parts };
}

/** Validators take a listed field that is undefined as left out, but not where they go through the keys. */
function seesKeys(node: SchemaNode): boolean {
  const { additionalProperties, unevaluatedProperties, patternProperties, propertyNames, bounds } = node;
  return (
    [additionalProperties, unevaluatedProperties].some((rest) => rest && !hasOnly(rest)) ||
    (patternProperties ?? propertyNames ?? bounds?.maxProperties) !== undefined ||
    hasObjectValues(node)
  );
}

function hasObjectValues({ values }: SchemaNode): boolean {
  return values?.some(isObject) ?? false;
}

function definedOf(fields: Fields): Fields {
  if (!Object.values(fields).includes(undefined)) return fields;
  return Object.fromEntries(Object.entries(fields).filter(([, field]) => field !== undefined));
}
