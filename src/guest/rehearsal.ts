import type { Op as Ops, Outlet } from "../wire/messages";
import type { Entry } from "./runtime";

type Row = { id: number };

/**
 * Runs a typical program on a throwaway runtime that is connected to nothing. The engine links each
 * function anew in every context, its own promise and array code too, which is most of a short run's time.
 *
 * The guest runs this function from its source text, so it refers to nothing outside itself.
 */
export function rehearse(
  Op: typeof Ops,
  connect: (outlet: Outlet, globals: object) => Entry,
  unseen: () => unknown,
): void {
  const globals = {} as { tool(...args: unknown[]): Promise<Row[]> };
  const entry = connect((op) => void (op === Op.Settled && entry(Op.Finish, 0, "")), globals);
  entry(Op.Bind, 0, '[["tool",0]]');
  entry(Op.Start, 0, async () => {
    const rows: Row[] = [];
    for (const page of await Promise.all(Array.from({ length: 1 }, (_, id) => globals.tool({ id }, "")))) {
      rows.push(...page.filter((row) => row.id > 0).map((row) => row));
    }
    await unseen();
    return { total: rows.sort((a, b) => a.id - b.id).reduce((sum, row) => sum + row.id, 0) };
  });
  entry(Op.Resolve, 0, '[{"id":2},{"id":1}]');
}
