import { getsDefault } from "../input/tests";
import { once } from "../lazy";
import { constraintsOf, patternText, valuesText } from "../schema/facts";
import { ANYTHING, type Collection, hasOnly, NOTHING, type SchemaNode, withoutAliases } from "../schema/node";
import { readSchema } from "../schema/read";
import { mergeNotes, withoutEcho, withoutReadOnly } from "./notes";
import {
  atom,
  bare,
  combined,
  INDEX_LABEL,
  isUnknown,
  type Shape,
  type Slot,
  UNKNOWN,
  type Use,
} from "./shape";
import { propertyKey } from "./text";

export interface Describer {
  /** For an input, a field that has a default may be left out. */
  readonly isInput: boolean;
  use(node: SchemaNode): Use;
}

const MATCHES_ANY_KEY = /^(\^?\(?(\.|\[\\s\\S\]|\[\^\])\*\)?\$?|\(\?:\))$/;

export function arrayShape(node: SchemaNode, describer: Describer): Shape {
  const { prefixItems = [], items = node.unevaluatedItems ?? ANYTHING } = node;
  const { minItems = 0, maxItems = Number.POSITIVE_INFINITY } = node.bounds ?? {};
  const slot = (label: string, child: SchemaNode): Slot => ({ label, use: () => describer.use(child) });
  const isClosed = items === NOTHING || maxItems <= prefixItems.length;
  if (prefixItems.length === 0 && !isClosed) return { form: "array", slots: [slot("", items)] };
  const slots = prefixItems.map((child, index) => slot(index < minItems ? "" : "?", child));
  return { form: "tuple", slots: isClosed ? slots : [...slots, slot("...", items)] };
}

export function collectionShape({ name, members }: Collection, describer: Describer): Shape {
  const slots = members.map((member): Slot => ({ label: "", use: () => describer.use(readSchema(member)) }));
  return { form: "generic", text: name, slots };
}

export function objectShape(node: SchemaNode, describer: Describer): Shape {
  const others = otherKeysOf(node);
  const required = new Set(node.required);
  const fields = new Map(node.properties);
  for (const key of required) {
    if (!fields.has(key)) fields.set(key, (!node.patternProperties && others[0]) || ANYTHING);
  }
  const slots = Array.from(fields, ([key, child]): Slot => {
    const isOptional = !required.has(key) || (describer.isInput && getsDefault(child));
    const use = once(() => {
      const { shape, notes } = describer.use(child);
      const said = withoutEcho(notes, key, child);
      return { shape, notes: describer.isInput && required.has(key) ? withoutReadOnly(said) : said };
    });
    return { label: propertyKey(key) + (isOptional ? "?" : ""), use };
  });
  const mayBeEmpty = slots.every(isOptionalField) && !node.bounds?.minProperties;
  if (slots.length > 0 && others.length === 0) return { form: "object", slots, mayBeEmpty };

  const isClosed = (node.additionalProperties ?? node.unevaluatedProperties) === NOTHING;
  const values = others.length > 0 ? others : [isClosed ? NOTHING : ANYTHING];
  const use = once(() => indexType(values.map(describer.use), slots));
  const form = slots.length > 0 ? "object" : "record";
  return { form, slots: [...slots, { label: INDEX_LABEL, use }], mayBeEmpty };
}

/** What an object asks of keys that it does not list. */
export function keyFactsOf({ patternProperties, propertyNames }: SchemaNode): string[] {
  if (!patternProperties && !propertyNames) return [];
  const patterns = [...(patternProperties?.keys() ?? [])].filter(
    ({ source }) => !MATCHES_ANY_KEY.test(source),
  );
  const facts = patterns.map((pattern) => `pattern ${patternText(pattern)}`);
  const names = propertyNames && withoutAliases(propertyNames);
  if (names?.values) facts.push(valuesText(names.values));
  if (names) facts.push(...constraintsOf(names));
  return facts.map((fact) => `keys: ${fact}`);
}

/** The keys that each branch requires, if the branches say nothing else. */
export function requiredChoices(branches: readonly SchemaNode[]): string | undefined {
  const isChoice = (branch: SchemaNode) => branch.required && hasOnly(branch, "required", "kinds");
  return branches.every(isChoice)
    ? branches.map(({ required }) => required?.join(" + ")).join(" | ")
    : undefined;
}

function otherKeysOf(node: SchemaNode): SchemaNode[] {
  const rest = node.additionalProperties ?? (node.allOf ? undefined : node.unevaluatedProperties);
  return [...(node.patternProperties?.values() ?? []), ...(rest && rest !== NOTHING ? [rest] : [])];
}

/** TypeScript wants an index signature to cover the listed fields too. */
function indexType(values: Use[], fields: readonly Slot[]): Use {
  const listed = fields.map((field) => bare(field.use().shape));
  if (fields.some(isOptionalField)) listed.push(bare(atom("undefined")));
  if (values.some(isUnknown) || listed.some(isUnknown)) {
    return { shape: UNKNOWN, notes: mergeNotes(...values.map(({ notes }) => notes)) };
  }
  return combined("union", [...values, ...listed]);
}

function isOptionalField({ label }: Slot): boolean {
  return label.endsWith("?");
}
