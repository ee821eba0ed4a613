import { afterEach, expect, setSystemTime, test } from "bun:test";
import { SQL } from "bun";
import { resultOf, sandboxes } from "../../support/sandbox";
import { toolsOf } from "../fixtures/format-1";
import dump from "../fixtures/format-1.json";
import { approveAll, bank } from "../support";

export function formatSuite(db) {
  const sandbox = sandboxes("auto");
  afterEach(() => setSystemTime());

  test("a database of format 1 opens, and its paused run and session go on", async () => {
    const url = await db.create();
    await using sql = new SQL(url, { max: 1 });
    for (const statement of dump.schema) await sql.unsafe(statement);
    for (const [table, rows] of Object.entries(dump.rows)) await sql`INSERT INTO ${sql(table)} ${sql(rows)}`;
    setSystemTime(dump.writtenAt);

    const ran = [];
    const tool = sandbox({ store: db.store(url), tools: toolsOf(ran) });
    const [paused] = await tool.listPaused();
    expect(paused.approvals).toMatchObject([{ tool: "bank.pay", input: { amount: 2 } }]);
    const { result, error, log, attachments } = await approveAll(tool, { paused });
    expect([error, log, ran]).toEqual([undefined, ["started"], ["pay 2"]]);
    expect(attachments).toEqual([{ type: "image", mimeType: "image/png", data: "AQID" }]);
    expect({ ...result, seen: JSON.stringify(result.seen) }).toEqual({
      seen: dump.seen,
      account: { id: "A-1", cents: 5n, tags: new Set(["a"]), key: Uint8Array.of(0, 255) },
      failure: ["boom", 7],
      winner: "timer",
      first: "paid 1",
      opened: new Date(0),
    });
    const state = await resultOf(tool, "return state", { session: "fixture" });
    expect(state).toEqual({ account: "A-1", opened: new Date(0), receipt: "paid 2" });
  });

  test("a newer format is refused, in the tables and in each value", async () => {
    const url = await db.create();
    const { ran, tools } = bank();
    const host = () => sandbox({ store: db.store(url), tools });
    const refusal = (what) =>
      `${what} has format version 2, and this release of bun-codemode reads version 1`;
    const tool = host();
    const paused = await tool.run("return await pay(1)");
    await resultOf(tool, "return state.n = 1", { session: "s" });

    await using sql = new SQL(url, { max: 1 });
    await sql`UPDATE codemode_journal SET format = 2`;
    await sql`UPDATE codemode_sessions SET format = 2`;
    expect((await approveAll(tool, paused)).error.message).toContain(refusal("This paused run"));
    expect((await tool.run("return state.n = 2", { session: "s" })).error.message).toContain(
      refusal("This session"),
    );
    await sql`INSERT INTO codemode_format (version) VALUES (2)`;
    expect((await host().run("return await pay(1)")).error.message).toContain(refusal("This store"));
    expect(ran).toEqual([]);
    expect([...(await sql`SELECT state FROM codemode_sessions`)]).toEqual([{ state: '{"n":1}' }]);
  });
}
