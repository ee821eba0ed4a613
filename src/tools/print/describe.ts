import { plainlyRefuses } from "../input/tests";
import { hasOnly, isOfKind, type Kind, type SchemaNode } from "../schema/node";
import {
  arrayShape,
  collectionShape,
  type Describer,
  keyFactsOf,
  objectShape,
  requiredChoices,
} from "./containers";
import { mergeNotes, NO_NOTES, type Notes, notesOf } from "./notes";
import { atom, bare, combined, EMPTY, isUnknown, NEVER, type Shape, UNKNOWN, type Use } from "./shape";
import { propertyKey, quoted } from "./text";

const MAX_LITERAL_DEPTH = 6;
const NULL = bare(atom("null"));

export const inputs = describerFor(true);
export const outputs = describerFor(false);

function describerFor(isInput: boolean): Describer {
  const uses = new WeakMap<SchemaNode, Use>();
  const describer: Describer = {
    isInput,
    use: (node) => uses.getOrInsertComputed(node, () => describe(node, describer)),
  };
  return describer;
}

function describe(node: SchemaNode, describer: Describer): Use {
  const type = typeOf(node, describer);
  const own = mergeNotes(notesOf(node), { prose: [], facts: keyFactsOf(node) });
  // A reference with its own description replaces that of an unnamed target.
  const isRedescribed = node.about?.description !== undefined && node.allOf?.length === 1;
  const notes = mergeNotes(own, isRedescribed ? { ...type.notes, prose: [] } : type.notes);
  const { name, title } = node.about ?? {};
  if (name && !type.shape.definition) return bare({ ...type.shape, definition: { name, notes } });
  return { shape: title && node.properties ? { ...type.shape, title } : type.shape, notes };
}

function typeOf(node: SchemaNode, describer: Describer): Use {
  if (node.kinds?.length === 0) return bare(NEVER);
  if (node.values) return bare(literalsShape(node.values));
  if (node.about?.collection) return bare(collectionShape(node.about.collection, describer));
  const parts = (node.allOf ?? []).map(describer.use);
  const facts: string[] = [];
  for (const [branches, count] of [
    [node.anyOf, "at least"],
    [node.oneOf, "exactly"],
  ] as const) {
    const choices = branches && node.properties && requiredChoices(branches);
    if (choices) facts.push(`needs ${count} one of ${choices}`);
    else if (branches) parts.push(unionOf(branches, describer));
  }
  const typed = parts.filter((part) => !isUnknown(part));
  const kinds = node.kinds ?? impliedKinds(node);
  const isNullable = kinds.length > 1 && kinds.includes("null");
  const own = kinds.filter((kind) => !(isNullable && kind === "null"));
  // Beside a combinator, a bare `type` only repeats what its members say.
  if (own.length > 0 && (typed.length === 0 || impliedKinds(node).length > 0)) {
    typed.unshift(
      combined(
        "union",
        own.map((kind) => bare(kindShape(kind, node, describer))),
      ),
    );
  }
  if (kinds.includes("object") || typed.some(({ shape }) => shape.form === "object")) {
    typed.push(...conditionsOf(node, describer));
  }
  const { shape, notes } = combined("intersection", typed);
  const type = facts.length > 0 ? { ...shape, mayBeEmpty: false } : shape;
  // A `type` that lists null may stand beside a combinator that does not.
  const showsNull = isNullable && !(describer.isInput && plainlyRefuses(node, null));
  return {
    shape: showsNull ? combined("union", [bare(type), NULL]).shape : type,
    notes: mergeNotes(notes, ...parts.filter(isUnknown).map(allNotes), { prose: [], facts }),
  };
}

function unionOf(branches: readonly SchemaNode[], describer: Describer): Use {
  const members = branches.map(describer.use);
  if (members.every(isUnknown)) {
    const all = members.map(allNotes);
    const choices = all.map(({ facts }) => facts.join(" ")).filter(Boolean);
    const facts = choices.length > 0 ? [choices.join(" or ")] : [];
    return { shape: UNKNOWN, notes: { prose: mergeNotes(...all).prose, facts } };
  }
  const [only, ...others] = members.filter(({ shape }) => shape.text !== NULL.shape.text);
  if (!only || others.length > 0 || members.length === 1) return withProseOutside(members);
  // The notes of a nullable type read best in the field's own comment.
  return {
    shape: isUnknown(only) ? only.shape : combined("union", [bare(only.shape), NULL]).shape,
    notes: only.notes,
  };
}

/** Where a union has one description, on a container, it reads best as the field's own. */
function withProseOutside(members: readonly Use[]): Use {
  const [described, ...others] = members.filter(({ notes }) => notes.prose.length > 0);
  if (!described?.shape.slots.length || others.length > 0 || members.length === 1)
    return combined("union", members);
  const plain = members.map(({ shape, notes }) => ({ shape, notes: { ...notes, prose: [] } }));
  return { ...combined("union", plain), notes: { ...described.notes, facts: [] } };
}

/** `if` and `dependentSchemas`, each as a union of the case that applies and the case that does not. */
function conditionsOf(node: SchemaNode, describer: Describer): Use[] {
  const cases = Array.from(node.dependentSchemas ?? [], ([key, schema]): (SchemaNode | undefined)[] => [
    { required: [key] },
    schema,
  ]);
  if (node.if && (node.then || node.else)) cases.push([node.if, node.then, node.else]);
  return cases.map(([condition, consequence, alternative]) => {
    const met = describer.use({ allOf: [condition, consequence].filter((part) => part !== undefined) });
    const { shape, notes } = alternative && !hasOnly(alternative) ? describer.use(alternative) : bare(EMPTY);
    return combined("union", [met, { shape, notes: mergeNotes({ prose: ["otherwise"], facts: [] }, notes) }]);
  });
}

function impliedKinds(node: SchemaNode): Kind[] {
  const kinds: Kind[] = [];
  const hasRecordValues = node.additionalProperties && node.additionalProperties.kinds?.length !== 0;
  if (node.properties || node.patternProperties || node.required || hasRecordValues) kinds.push("object");
  if (node.items || node.prefixItems) kinds.push("array");
  return kinds;
}

function kindShape(kind: Kind, node: SchemaNode, describer: Describer): Shape {
  if (kind === "object") return objectShape(node, describer);
  if (kind === "array") return arrayShape(node, describer);
  return atom(kind === "integer" ? "number" : kind);
}

function allNotes({ shape, notes }: Use): Notes {
  return mergeNotes(notes, shape.definition?.notes ?? NO_NOTES);
}

function literalsShape(values: readonly unknown[]): Shape {
  const texts = [...new Set(values.map((value) => literal(value, 0)))];
  return { form: texts.length > 1 ? "literals" : "atom", text: texts.join(" | "), slots: [] };
}

function literal(value: unknown, depth: number): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return `${value}n`;
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (depth >= MAX_LITERAL_DEPTH) return "unknown";
  if (Array.isArray(value)) return `[${Array.from(value, (item) => literal(item, depth + 1)).join(", ")}]`;
  if (!isOfKind(value, "object")) return "unknown";
  const fields = Object.entries(value as object).map(
    ([key, field]) => `${propertyKey(key)}: ${literal(field, depth + 1)}`,
  );
  return fields.length > 0 ? `{ ${fields.join("; ")} }` : "Record<string, never>";
}
