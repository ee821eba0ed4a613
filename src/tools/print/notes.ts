import { constraintsOf, valuesText, valueText } from "../schema/facts";
import type { SchemaNode } from "../schema/node";

/** What goes in the comment beside a type. */
export interface Notes {
  readonly prose: readonly string[];
  readonly facts: readonly string[];
}

export const NO_NOTES: Notes = { prose: [], facts: [] };

const READ_ONLY = "read-only";
const TELLING_EXAMPLE = /^(?!string$).{1,60}$/;

export function notesOf(node: SchemaNode): Notes {
  const {
    description,
    title,
    deprecated,
    readOnly,
    suggestions,
    example,
    default: fallback,
  } = node.about ?? {};
  const facts = constraintsOf(node);
  const isInteger = node.kinds?.includes("integer") && !node.kinds.includes("number");
  if (isInteger && !node.values && !node.format?.includes("int")) facts.unshift("integer");
  if (suggestions) facts.push(`from ${valuesText(suggestions)}`);
  if (fallback !== undefined && typeof fallback !== "function" && !statesDefault(description, fallback)) {
    facts.push(`default ${valueText(fallback)}`);
  }
  if (needsExample(node) && typeof example === "string" && TELLING_EXAMPLE.test(example))
    facts.push(`like ${valueText(example)}`);
  if (readOnly) facts.push(READ_ONLY);
  if (deprecated) facts.push("deprecated");
  // The title of an object or a reference is the name of a type.
  const prose = description ?? (node.properties || node.allOf || node.about?.name ? undefined : title);
  return { prose: prose ? [prose] : [], facts };
}

/** Generated schemas give one for every field, so it is shown only as the one clue to a text's form. */
function needsExample({ kinds, about, values, format, pattern }: SchemaNode): boolean {
  return kinds?.includes("string") === true && !(about?.description ?? values ?? format ?? pattern);
}

export function mergeNotes(...all: readonly Notes[]): Notes {
  const said = all.filter(({ prose, facts }) => prose.length + facts.length > 0);
  if (said.length <= 1) return said[0] ?? NO_NOTES;
  return {
    prose: [...new Set(said.flatMap(({ prose }) => prose))],
    facts: [...new Set(said.flatMap(({ facts }) => facts))],
  };
}

/** Pydantic gives `page_size` the title `Page Size`, which says nothing new. */
export function withoutEcho(notes: Notes, key: string, node: SchemaNode): Notes {
  const title = node.about?.title;
  if (!title || title === node.about?.description || letters(title) !== letters(key)) return notes;
  return { ...notes, prose: notes.prose.filter((text) => text !== title) };
}

/** On a field that must be sent, as zod's `.readonly()` puts it, the word would tell the model to leave it out. */
export function withoutReadOnly(notes: Notes): Notes {
  return notes.facts.includes(READ_ONLY)
    ? { ...notes, facts: notes.facts.filter((fact) => fact !== READ_ONLY) }
    : notes;
}

export function notesText({ prose, facts }: Notes): string {
  if (prose.length === 0) return facts.join(", ");
  return prose.join("\n") + (facts.length > 0 ? ` (${facts.join(", ")})` : "");
}

function letters(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, "");
}

function statesDefault(description: string | undefined, value: unknown): boolean {
  const stated = description?.match(
    /\bdefaults?(?: is| to|:)? ["'`]?([\w.-]*\w)["'`]?(?:[),;]|\.?$|\.\s)/i,
  )?.[1];
  return stated !== undefined && stated === (typeof value === "string" ? value : valueText(value));
}
