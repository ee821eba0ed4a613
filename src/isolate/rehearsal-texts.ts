import { Op } from "../wire/messages";

const ROWS = JSON.stringify([
  { id: 2, name: "a name", price: 2.5, done: true },
  { id: 1, name: "the other name", price: 1.25, done: null },
]);

/** The messages of a run with one call. */
export const REHEARSAL = [
  [Op.Rehearse, ""],
  [Op.Resolve, ROWS],
  [Op.Finish, ""],
] as const;

/**
 * Text that the engine has not seen, so that its compiler is in the processor's cache when a program comes.
 * The second still helps; a third would not.
 */
export function unseenPrograms(serial: number): string[] {
  return ["a", "b"].map(
    (name) =>
      `const ${name} = ${serial}; const rows = await Array.of(${name}); return await Object(rows.map((row) => row.id - 1)[0]);`,
  );
}
