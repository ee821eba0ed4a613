import { identityOf } from "./identity";
import { mergeNotes, NO_NOTES, type Notes, notesText } from "./notes";
import { atom, bare, type Shape, type Slot, type Use } from "./shape";
import { countUses, fieldId, type Root, repeatedFields, sharedTypes } from "./sharing";
import { block, commentLines, inlineComment } from "./text";
import type { TypeNames } from "./type-names";
import { wishFor } from "./wishes";

/** Prints a set of types that share their named parts. */
export class Printer {
  readonly #named = new Map<string, { name: string; shape: Shape }>();
  readonly #namedFields = new Map<string, { name: string; use: Use }>();

  constructor(roots: readonly Root[], names: TypeNames, minSharedSize: number) {
    const candidates = countUses(roots);
    // The schemas' own names are served before made-up ones.
    const shared = sharedTypes(roots, candidates, minSharedSize).sort(
      (a, b) => Number(!a.shape.definition) - Number(!b.shape.definition),
    );
    for (const { shape, hints } of shared) {
      const { fingerprint } = identityOf(shape);
      this.#named.set(fingerprint, { name: names.nameFor(fingerprint, wishFor(shape, hints)), shape });
    }
    for (const [id, { label, use }] of repeatedFields(candidates, minSharedSize)) {
      this.#namedFields.set(id, { name: names.nameFor(id, label), use: use() });
    }
  }

  /** One `type` statement for each name, without semicolons. */
  declarations(): string[] {
    const statement = (name: string, notes: Notes, type: string) =>
      [...commentLines(notesText(notes)), `type ${name} = ${type}`].join("\n");
    return [
      ...Array.from(this.#named.values(), ({ name, shape }) =>
        statement(name, shape.definition?.notes ?? NO_NOTES, this.#body(shape)),
      ),
      ...Array.from(this.#namedFields.values(), ({ name, use }) =>
        statement(name, use.notes, this.type(bare(use.shape))),
      ),
    ];
  }

  /** The type, and after it its notes. It is put in parentheses if its form is one of `loose`. */
  type(use: Use, ...loose: Shape["form"][]): string {
    const name = this.#nameOf(use.shape);
    const text = name ?? this.#body(use.shape);
    const notes = this.#notes(use);
    const operand = !name && loose.includes(use.shape.form) ? `(${text})` : text;
    return notes ? `${operand} ${inlineComment(notes)}` : operand;
  }

  #nameOf(shape: Shape): string | undefined {
    return this.#named.get(identityOf(shape).fingerprint)?.name;
  }

  #notes({ shape, notes }: Use): string {
    if (!shape.definition || this.#nameOf(shape)) return notesText(notes);
    return notesText(mergeNotes(notes, shape.definition.notes));
  }

  #body({ form, text = "", slots }: Shape): string {
    switch (form) {
      case "atom":
      case "literals":
        return text;
      case "union":
        // zod 3 writes an optional value as a union with nothing.
        return (
          [...new Set(this.#members(slots))].filter((member) => member !== "never").join(" | ") || "never"
        );
      case "intersection":
        return [...new Set(slots.map(({ use }) => this.type(use(), "union", "literals")))].join(" & ");
      case "array":
        return `${slots.map((slot) => this.#operand(slot))}[]`;
      case "tuple":
        return `[${slots.map((slot) => this.#element(slot)).join(", ")}]`;
      case "record":
        // An alias may not refer to itself through `Record`.
        return slots.some(({ use }) => identityOf(use().shape).isRecursive)
          ? this.#object(slots)
          : `Record<string, ${slots.map(({ use }) => this.type(use()))}>`;
      case "generic":
        return `${text}<${slots.map(({ use }) => this.type(use())).join(", ")}>`;
      case "object":
        return this.#object(slots);
    }
  }

  /** Opens the unions inside a union, so that a member is not printed twice. */
  #members(slots: readonly Slot[]): string[] {
    return slots.flatMap((slot) => {
      const use = slot.use();
      const isOpen = use.shape.form === "union" && !this.#nameOf(use.shape) && !this.#notes(use);
      return isOpen ? this.#members(use.shape.slots) : this.type(use);
    });
  }

  #operand({ use }: Slot): string {
    return this.type(use(), "union", "literals", "intersection");
  }

  #element(slot: Slot): string {
    if (slot.label === "") return this.type(slot.use());
    return slot.label === "?" ? `${this.#operand(slot)}?` : `...${this.#operand(slot)}[]`;
  }

  #object(slots: readonly Slot[]): string {
    const fields = slots.map((slot) => {
      const { label } = slot;
      const alias = this.#namedFields.size > 0 && this.#namedFields.get(fieldId(slot));
      const used = alias ? bare(atom(alias.name)) : slot.use();
      const field = `${label}: ${this.#nameOf(used.shape) ?? this.#body(used.shape)}`;
      return { field, comment: commentLines(this.#notes(used)), isTall: field.includes("\n") };
    });
    if (fields.every(({ comment, isTall }) => comment.length === 0 && !isTall)) {
      return `{ ${fields.map(({ field }) => field).join("; ")} }`;
    }
    return block(
      fields.flatMap(({ field, comment, isTall }) =>
        comment.length === 1 && !isTall ? `${field} ${comment[0]}` : [...comment, field],
      ),
    );
  }
}
