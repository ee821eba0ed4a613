import { identityOf } from "./identity";
import { notesText } from "./notes";
import { INDEX_LABEL, type Shape, type Slot } from "./shape";
import { hintInside } from "./wishes";

/** A type that is printed, with a name for it should it need one and have none. */
export interface Root {
  readonly shape: Shape;
  readonly hint: string;
}

export interface Candidate {
  readonly shape: Shape;
  /** One for each place where it is used. */
  readonly hints: string[];
  size?: number | "measuring";
}

/** Deeper types continue under a name, which bounds both the indentation and the printer's stack. */
export const MAX_INLINE_DEPTH = 32;
/** A name is taken to be this long, so a shorter type gains nothing from having one. */
const NAME_SIZE = 12;

/**
 * Picks the types to declare by name: the recursive, the very deep, and those used more than once
 * that are at least `minSize` characters long.
 */
export function sharedTypes(
  roots: readonly Root[],
  candidates: Map<string, Candidate>,
  minSize: number,
): Candidate[] {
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
    if (
      candidate.hints.length > 1 &&
      size >= (definition ? minSize / 2 : minSize) &&
      (definition || !isThin)
    ) {
      shared.add(candidate);
    }
  };

  for (const { shape } of roots) sizeAtUse(shape, 0);
  for (const candidate of shared) if (candidate.size === undefined) measure(candidate, 0);
  return [...candidates.values()].filter((candidate) => shared.has(candidate));
}

/** Every distinct type that the roots reach, by fingerprint. */
export function countUses(roots: readonly Root[]): Map<string, Candidate> {
  const candidates = new Map<string, Candidate>();
  const count = (shape: Shape, hint: string) => {
    candidates
      .getOrInsertComputed(identityOf(shape).fingerprint, () => ({ shape, hints: [] }))
      .hints.push(hint);
  };
  for (const { shape, hint } of roots) count(shape, hint);
  for (const { shape, hints } of candidates.values()) {
    for (const slot of shape.slots) count(slot.use().shape, hintInside(shape, slot, hints[0] ?? ""));
  }
  return candidates;
}

/** Equal for fields that have the same key, type and comment. */
export function fieldId({ label, use }: Slot): string {
  const { shape, notes } = use();
  return `${label.replace(/\?$/, "")} ${identityOf(shape).fingerprint} ${notesText(notes)}`;
}

/** Fields such as `owner` that many objects repeat with the same long description, by `fieldId`. */
export function repeatedFields(candidates: Map<string, Candidate>, minSaving: number): Map<string, Slot> {
  const fields = [...candidates.values()].flatMap(({ shape }) =>
    shape.form === "object" ? shape.slots : [],
  );
  const described = fields.filter(({ label, use }) => label !== INDEX_LABEL && use().notes.prose.length > 0);
  const repeated = new Map<string, Slot>();
  for (const [id, [first, ...others]] of Map.groupBy(described, fieldId)) {
    if (!first || first.use().shape.definition) continue;
    const saving =
      others.length * (notesText(first.use().notes).length - first.label.length) - 2 * first.label.length;
    if (saving >= minSaving) repeated.set(id, first);
  }
  return repeated;
}
