import { afterEach, expect, setSystemTime, test } from "bun:test";
import { SQL } from "bun";
import { DEFAULT_LIMITS } from "../../../src";
import { resultOf, sandboxes } from "../../support/sandbox";
import { approveAll, bank, decide, gate } from "../support";

export function pausingSuite(db) {
  const sandbox = sandboxes("auto");
  const host = ({ url = db.url, tools = {}, ...options } = {}) => {
    const own = bank();
    return {
      ran: own.ran,
      tool: sandbox({ store: db.store(url), tools: { ...own.tools, ...tools }, ...options }),
    };
  };
  afterEach(() => setSystemTime());

  test.each([
    ["its host shuts down", (tool) => tool.dispose(), "aborted"],
    ["its isolate dies", (tool) => process.kill(tool.stats().pids[0], "SIGKILL"), "crash"],
  ])("a resume can be taken up again if %s between calls", async (_, interrupt, kind) => {
    const logged = Promise.withResolvers();
    const first = host({ onEvent: ({ type }) => type === "log" && logged.resolve() });
    const second = host();
    const paused = await first.tool.run(
      "await pay(1); log(1); await new Promise((done) => setTimeout(done, 300)); return look(2)",
    );
    const interrupted = approveAll(first.tool, paused);
    await logged.promise;
    await interrupt(first.tool);
    expect((await interrupted).error.kind).toBe(kind);
    expect((await approveAll(second.tool, paused)).result).toBe(2);
    expect([first.ran, second.ran]).toEqual([["pay 1"], ["look 2"]]);
  });

  test("a run pauses with one batch once calls in flight end, and another host finishes it", async () => {
    const [first, second] = [host(), host()];
    const paused = await first.tool.run(`log("before"); const n = await look(1);
      const all = await Promise.all([pay(n), sleep(20, 2).then(pay), pay(3).catch((e) => e.name)]);
      log("after"); return all`);
    expect(paused).toMatchObject({ ok: false, log: ["before"] });
    expect(paused.error).toBeUndefined();
    expect(paused.paused.approvals.map(({ tool, input }) => `${tool} ${input}`)).toEqual([
      "pay 1",
      "pay 3",
      "pay 2",
    ]);
    expect(first.tool.stats()).toMatchObject({ running: 0, idle: 1, spawned: 1 });

    const decisions = decide(paused, ({ input }) => input[0] !== 3);
    const done = await second.tool.resume(paused.paused.runId, decisions);
    expect(done).toMatchObject({
      ok: true,
      result: ["paid 1", "paid 2", "ApprovalError"],
      log: ["before", "after"],
    });
    expect([first.ran, second.ran]).toEqual([["look 1"], ["pay 1", "pay 2"]]);
    expect((await second.tool.resume(paused.paused.runId, decisions)).error.message).toContain(
      "no paused run",
    );
    expect(second.ran).toHaveLength(2);
  });

  test("undecided calls keep waiting under the same ids, and a run may pause again", async () => {
    const { ran, tool } = host();
    const first = await tool.run("await Promise.all([pay(1), pay(2)]); return await pay(3)");
    const { runId, approvals } = first.paused;
    const second = await tool.resume(runId, { [approvals[0].id]: true });
    expect(second.paused).toEqual({ runId, approvals: [approvals[1]] });
    expect((await tool.resume(runId, { [approvals[0].id]: true })).paused).toEqual(second.paused);
    const third = await approveAll(tool, second);
    expect((await approveAll(tool, third)).result).toBe("paid 3");
    expect(ran).toEqual(["pay 1", "pay 2", "pay 3"]);
  });

  test("a bad resume is refused, and leaves the run as it was", async () => {
    const { tool } = host();
    const paused = await tool.run("return await pay(1)");
    const { runId, approvals } = paused.paused;
    const attempts = [
      ["x\0' OR 1=1 --", {}],
      [7, {}],
      [runId],
      [runId, { x: true }],
      [runId, { [approvals[0].id]: "false" }],
    ];
    for (const attempt of attempts) expect((await tool.resume(...attempt)).error.kind).toBe("input");
    expect((await tool.resume(paused.paused.runId, new Map())).error.kind).toBe("input");
    expect((await approveAll(tool, paused, { signal: AbortSignal.abort() })).error.kind).toBe("aborted");
    expect((await approveAll(tool, paused)).result).toBe("paid 1");
  });

  test("values keep their types through the store", async () => {
    const { tool } = host();
    const value = '[new Date(5), 2n, new Map([[1, undefined]]), Uint8Array.of(0, 255), "\\0\\ud800é"]';
    const expected = [new Date(5), 2n, new Map([[1, undefined]]), Uint8Array.of(0, 255), "\0\ud800é"];
    const paused = await tool.run(`const value = await echo(${value}); await pay(value); return value // \0`);
    const listed = (await tool.listPaused()).find(({ runId }) => runId === paused.paused.runId);
    expect(listed.approvals[0].input).toEqual([expected]);
    expect((await approveAll(tool, paused)).result).toEqual(expected);
  });

  test("paused runs can be listed and cancelled, and nothing of an ended run is kept", async () => {
    const url = await db.create();
    const { ran, tool } = host({ url });
    const [kept, cancelled] = [await tool.run("return await pay(1)"), await tool.run("return await pay(2)")];
    expect(await tool.cancel(cancelled.paused.runId)).toBe(true);
    expect(await tool.cancel(cancelled.paused.runId)).toBe(false);
    expect(await tool.listPaused()).toEqual([
      { ...kept.paused, resuming: false, expiresAt: expect.any(Date) },
    ]);
    expect((await approveAll(tool, cancelled)).error.kind).toBe("input");
    await approveAll(tool, kept);
    expect([ran, await tool.listPaused()]).toEqual([["pay 1"], []]);
    await using sql = new SQL(url, { max: 1 });
    expect(
      await sql`SELECT seq FROM codemode_journal WHERE entry IS NOT NULL OR approvals IS NOT NULL`,
    ).toHaveLength(0);
  });

  test("a run that is cancelled while it is resumed makes no further call", async () => {
    const wait = gate();
    const { ran, tool } = host({ tools: { wait: wait.tool } });
    const paused = await tool.run("await pay(1); await wait(); return await look(2)");
    const resumed = approveAll(tool, paused);
    await wait.entered;
    expect(await tool.cancel(paused.paused.runId)).toBe(true);
    wait.open();
    expect([(await resumed).error.kind, ran]).toEqual(["busy", ["pay 1"]]);
  });

  test("a paused run lasts seven days, and is then removed", async () => {
    const url = await db.create();
    const { tool } = host({ url });
    const start = Date.now();
    setSystemTime(start);
    const [early, late] = [await tool.run("return await pay(1)"), await tool.run("return await pay(2)")];
    setSystemTime(start + DEFAULT_LIMITS.maxPausedMs - 1);
    expect((await approveAll(tool, early)).ok).toBe(true);
    setSystemTime(start + 7 * 24 * 3_600_000);
    expect((await approveAll(tool, late)).error.message).toContain("expired");
    expect(await tool.listPaused()).toEqual([]);
    await host({ url }).tool.run("return await pay(3)");
    await using sql = new SQL(url, { max: 1 });
    expect(await sql`SELECT seq FROM codemode_journal WHERE run_id = ${late.paused.runId}`).toHaveLength(0);
  });

  test("of resumes that race, with opposite decisions, one decides", async () => {
    const hosts = [host(), host(), host()];
    for (let round = 0; round < 10; round++) {
      const paused = await hosts[0].tool.run(`return await pay(${round}).catch(() => "denied")`);
      const results = await Promise.all(
        hosts.map(({ tool }, index) =>
          tool.resume(
            paused.paused.runId,
            decide(paused, () => index !== round % 3),
          ),
        ),
      );
      const outcomes = results.filter((result) => "result" in result);
      expect(outcomes.map(({ ok }) => ok)).toEqual([true]);
      expect(hosts.flatMap(({ ran }) => ran.splice(0))).toEqual(
        outcomes[0].result === "denied" ? [] : [`pay ${round}`],
      );
    }
  });

  test("a run that never pauses does not touch the store", async () => {
    const url = await db.create();
    const { tool } = host({ url });
    expect(await resultOf(tool, "return Date.now() < 0 ? await pay(1) : await look(2)")).toBe(2);
    expect(await resultOf(tool, "return await pay(1)", { approve: () => true })).toBe("paid 1");
    await using sql = new SQL(url, { max: 1 });
    const tables = await sql`SELECT * FROM codemode_format`.catch((error) => error.message);
    expect(tables).toMatch(/no such table|does not exist/);
  });
}
