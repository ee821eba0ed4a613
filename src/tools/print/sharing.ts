import { cached } from "../lazy";
import { identityOf } from "./identity";
import { notesText } from "./notes";
import { INDEX_LABEL, type Shape } from "./shape";

/** A type that is printed, with a name for it should it need one and have none. */
export interface Root {
  readonly shape: Shape;
  readonly hint: string;
}

interface Candidate extends Root {
  uses: number;
  size?: number | "measuring";
}

/** Deeper types continue under a name, which bounds both the indentation and the printer's stack. */
export const MAX_INLINE_DEPTH = 32;
/** A name is taken to be this long, so a shorter type gains nothing from having one. */
const NAME_SIZE = 12;

/**
 * Picks the types to declare by name: the recursive, the very deep, and those used more than once
 * that are at least `minSize` characters long. Gives them by fingerprint.
 */
export function sharedTypes(roots: readonly Root[], minSize: number): Map<string, Root> {
  const candidates = countUses(roots);
  const shared = new Set<Candidate>();

  const sizeAtUse = (shape: Shape, depth: number): number => {
    const { fingerprint, isRecursive } = identityOf(shape);
    const candidate = candidates.get(fingerprint) as Candidate;
    const isTooDeep = depth > MAX_INLINE_DEPTH && shape.slots.length > 0;
    if (isTooDeep || candidate.size === "measuring" || (isRecursive && shape.definition))
      shared.add(candidate);
    if (!shared.has(candidate) && candidate.size === undefined) measure(candidate, depth);
    return shared.has(candidate) ? NAME_SIZE : (candidate.size as number);
  };
  const measure = (candidate: Candidate, depth: number) => {
    const { text, slots, definition, form } = candidate.shape;
    candidate.size = "measuring";
    let size = (text?.length ?? 2) + (definition ? notesText(definition.notes).length : 0);
    for (const { label, use } of slots) {
      const { shape, notes } = use();
      size += (form === "record" ? NAME_SIZE : label.length) + 3;
      size += notesText(notes).length + sizeAtUse(shape, depth + 1);
    }
    candidate.size = size;
    // `Name[]` and `Name | null` say more than another name would.
    const isThin = form !== "object" && slots.length > 0 && size < 3 * NAME_SIZE;
    if (candidate.uses > 1 && size >= (definition ? minSize / 2 : minSize) && (definition || !isThin)) {
      shared.add(candidate);
    }
  };

  for (const { shape } of roots) sizeAtUse(shape, 0);
  for (const candidate of shared) if (candidate.size === undefined) measure(candidate, 0);
  return new Map([...candidates].filter(([, candidate]) => shared.has(candidate)));
}

function countUses(roots: readonly Root[]): Map<string, Candidate> {
  const candidates = new Map<string, Candidate>();
  const count = (shape: Shape, hint: string) => {
    const name = shape.definition?.name ?? shape.title ?? hint;
    cached(candidates, identityOf(shape).fingerprint, () => ({ shape, hint: name, uses: 0 })).uses++;
  };
  for (const { shape, hint } of roots) count(shape, hint);
  for (const { shape, hint } of candidates.values()) {
    const isList = shape.form === "array" && !hint.endsWith(" item");
    for (const { label, use } of shape.slots) {
      const isField = shape.form === "object" && label !== INDEX_LABEL;
      count(use().shape, isField ? label : isList ? `${hint} item` : hint);
    }
  }
  return candidates;
}
