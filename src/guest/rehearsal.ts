import type { Stub } from "./calls";

type Row = { id: number; price: number };

/**
 * A typical program, which is run before the real one and reported to no one. The engine links each function
 * anew in every context, its own promise and array code too, which is most of a short run's time.
 */
export async function rehearse(tool: Stub): Promise<unknown> {
  const rows: Row[] = [];
  for (const page of await Promise.all(Array.from({ length: 1 }, (_, id) => tool({ id })))) {
    rows.push(...(page as Row[]).filter((row) => row.id > 0).map((row) => row));
  }
  return { total: rows.sort((a, b) => a.id - b.id).reduce((sum, row) => sum + row.price, 0), rows };
}
