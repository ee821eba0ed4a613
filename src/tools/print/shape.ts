import { NO_NOTES, type Notes } from "./notes";

/** A TypeScript type, before it is decided which types get a name. */
export interface Shape {
  readonly form:
    | "atom"
    | "literals"
    | "union"
    | "intersection"
    | "array"
    | "tuple"
    | "record"
    | "generic"
    | "object";
  /** The whole of an atom, or of a union of literals. The name of a generic. */
  readonly text?: string;
  readonly slots: readonly Slot[];
  /** Whether `{}` is of this type, so that an argument may be left out. */
  readonly mayBeEmpty?: boolean;
  /** The schema's own name for it, and the notes that go wherever that name is declared. */
  readonly definition?: { readonly name: string; readonly notes: Notes };
  /** A name to use if one is needed. */
  readonly title?: string;
}

/** A shape, with the notes that belong to one place where it is used. */
export interface Use {
  readonly shape: Shape;
  readonly notes: Notes;
}

export interface Slot {
  /** In an object `key` or `key?`; in a tuple `?`, `...` or nothing. */
  readonly label: string;
  /** A function, as shapes may be cyclic or nested without limit. */
  readonly use: () => Use;
}

export const INDEX_LABEL = "[key: string]";

export function atom(text: string): Shape {
  return { form: "atom", text, slots: [] };
}

export const UNKNOWN: Shape = { ...atom("unknown"), mayBeEmpty: true };
export const NEVER = atom("never");
export const EMPTY: Shape = { ...atom("{}"), mayBeEmpty: true };

export function bare(shape: Shape): Use {
  return { shape, notes: NO_NOTES };
}

export function isUnknown({ shape }: Use): boolean {
  return shape.text === UNKNOWN.text;
}

export function combined(form: "union" | "intersection", members: readonly Use[]): Use {
  if (members.length <= 1) return members[0] ?? bare(form === "union" ? NEVER : UNKNOWN);
  const mayBeEmpty = members[form === "union" ? "some" : "every"](({ shape }) => shape.mayBeEmpty);
  return bare({ form, slots: members.map((member) => ({ label: "", use: () => member })), mayBeEmpty });
}
