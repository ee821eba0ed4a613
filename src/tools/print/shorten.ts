import { NO_NOTES } from "./notes";
import { atom, bare, type Shape, type Use } from "./shape";

/** How many levels of objects a signature spells out. One that is left out has no limit. */
export interface Levels {
  input?: number;
  output?: number;
  /** Whether a limited input loses its comments too, as a limited output always does. */
  isBare?: boolean;
}

const SOME_OBJECT = atom("object");

/** The same type with `object` below `levels`. Notes are kept only if asked for. */
export function shortened(root: Use, levels: number | undefined, keepsNotes: boolean): Use {
  if (levels === undefined) return root;
  // Shapes may be cyclic, so each is copied once for a level.
  const copies = Array.from({ length: levels + 1 }, () => new Map<Shape, Shape>());

  function copy({ shape, notes }: Use, left: number): Use {
    const isObject = shape.form === "object";
    const below = isObject ? left - 1 : left;
    if (below < 0) return bare(SOME_OBJECT);
    const { definition: _, ...unnamed } = shape;
    const copied = (copies[left] as Map<Shape, Shape>).getOrInsertComputed(shape, () => ({
      ...unnamed,
      slots: shape.slots.map(({ label, use }) => ({ label, use: () => copy(use(), below) })),
    }));
    return { shape: copied, notes: keepsNotes ? notes : NO_NOTES };
  }
  return copy(root, levels);
}
