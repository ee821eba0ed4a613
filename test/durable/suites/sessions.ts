import { afterEach, expect, setSystemTime, spyOn, test } from "bun:test";
import { kindOf, resultOf, sandboxes, until } from "../../support/sandbox";
import { approveAll, bank, gate } from "../support";

const DAY_MS = 24 * 3_600_000;
const newSession = () => ({ session: crypto.randomUUID() });

export function sessionSuite(newStore) {
  const sandbox = sandboxes("auto");
  const host = (options = {}) => sandbox({ store: newStore(), ...options });
  afterEach(() => setSystemTime());

  test("state lasts between runs, with its types, and only for its own session", async () => {
    const tool = host();
    const session = { session: "a\0\ud800'" };
    const fill = `state.rows = Array.from({ length: 10000 }, (_, id) => ({ id, at: new Date(id) }));
      state.first = state.rows[0]; state.seen = new Set([1n, "\\0"]); return 1`;
    await resultOf(tool, fill, session);
    expect(
      await resultOf(tool, "return [state.rows[9999], state.first === state.rows[0], state.seen]", session),
    ).toEqual([{ id: 9999, at: new Date(9999) }, true, new Set([1n, "\0"])]);
    expect(await resultOf(tool, "return state", { session: "a\0\ud801'" })).toEqual({});
    expect(await resultOf(tool, "return typeof state")).toBe("undefined");
  });

  test("state is saved only when a run succeeds", async () => {
    const [tool, session] = [host(), newSession()];
    await resultOf(tool, "state.n = 1; return 1", session);
    const endings = [
      "throw 1",
      "fail()",
      "await new Promise(() => {})",
      "state.f = () => 1",
      "state = null",
      "state = [2]",
    ];
    for (const ending of endings)
      expect(await kindOf(tool, `state.n = 2; ${ending}; return 1`, session)).not.toBe("ok");
    expect(await resultOf(tool, "return state", session)).toEqual({ n: 1 });
  });

  test("state is capped", async () => {
    const [tool, session] = [host({ limits: { maxStateChars: 100 } }), newSession()];
    const fill = (chars) => `state.s = "x".repeat(${chars - '{"s":""}'.length}); return 1`;
    expect(await kindOf(tool, fill(100), session)).toBe("ok");
    expect(await kindOf(tool, fill(101), session)).toBe("limit");
    expect(await resultOf(tool, "return JSON.stringify(state).length", session)).toBe(100);
  });

  test("runs of one session lose no update, and run each tool once", async () => {
    const { ran, tools } = bank();
    const [tool, session] = [host({ tools }), newSession()];
    const add = "const n = state.n ?? 0; state.n = n + await look(1); return state.n";
    const counts = await Promise.all(Array.from({ length: 10 }, () => resultOf(tool, add, session)));
    expect(counts).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect(ran).toHaveLength(10);
  });

  test("a session can be deleted", async () => {
    const [tool, session] = [host(), newSession()];
    await resultOf(tool, "state.n = 1; return 1", session);
    expect([await tool.deleteSession(session.session), await tool.deleteSession(session.session)]).toEqual([
      true,
      false,
    ]);
    expect(await tool.handler({ code: "return state" }, session)).toBe('{"ok":true,"result":{}}');
  });

  test("state lasts a day from its last use, and the model is told once that it has expired", async () => {
    const [tool, session] = [host(), newSession()];
    const start = Date.now();
    const readAt = async (ms) => {
      setSystemTime(start + ms);
      return JSON.parse(await tool.handler({ code: "return state" }, session));
    };
    setSystemTime(start);
    await resultOf(tool, "state.n = 1; return 1", session);
    expect(await readAt(DAY_MS - 1)).toEqual({ ok: true, result: { n: 1 } });
    expect(await readAt(2 * DAY_MS - 2)).toEqual({ ok: true, result: { n: 1 } });
    expect(await readAt(3 * DAY_MS - 2)).toEqual({
      ok: true,
      result: {},
      note: expect.stringContaining("expired"),
    });
    expect(await readAt(3 * DAY_MS)).toEqual({ ok: true, result: {} });
  });
}

export function sharedSessionSuite(db) {
  const sandbox = sandboxes("auto");
  const host = (tools = {}) => sandbox({ store: db.store(), tools: { ...bank().tools, ...tools } });
  afterEach(() => setSystemTime());

  /** Runs `other` on a second host while `code` waits in a tool on the first. */
  async function overlap(code, other, old = "1") {
    const wait = gate();
    const [first, second, session] = [host({ wait: wait.tool }), host(), newSession()];
    await resultOf(first, `state.n = 0; state.old = ${old}; return 1`, session);
    const running = first.run(`await wait(); ${code}; return 1`, session);
    await wait.entered;
    await resultOf(second, `${other}; return 1`, session);
    wait.open();
    const { error } = await running;
    return { error, calls: wait.calls, state: await resultOf(second, "return state", session) };
  }

  test("changes to different keys are merged", async () => {
    const { error, state } = await overlap("state.a = 1; delete state.old", "state.n++");
    expect([error, state]).toEqual([undefined, { n: 1, a: 1 }]);
  });

  test("a merge keeps an object that two keys share, whichever run shared it", async () => {
    const changes = ["state.first = state.old[0]", "state.n++"];
    for (const [code, other] of [changes, changes.toReversed()]) {
      const { state } = await overlap(code, other, "[{}]");
      expect([state.n, state.first === state.old[0]]).toEqual([1, true]);
    }
  });

  test("a merge is refused where very many keys share a large part", async () => {
    const share = (keys) => `for (let i = 0; i < ${keys}; i++) state["k" + i] = { rows: state.old }`;
    const rows = '["x".repeat(1e5)]';
    expect((await overlap(share(50), "state.n++", rows)).error).toBeUndefined();
    const { error, state } = await overlap(share(20_000), "state.n++", rows);
    expect(error).toMatchObject({ kind: "busy", message: expect.stringContaining("share too much") });
    expect(Object.keys(state)).toEqual(["n", "old"]);
  });

  test.each(["writeSession", "deleteRun"])("a resume whose %s fails can be tried again", async (method) => {
    const [store, { ran, tools }, session] = [db.store(), bank(), newSession()];
    const tool = sandbox({ store, tools });
    const paused = await tool.run("state.receipt = await pay(1); return 1", session);
    spyOn(store, method).mockRejectedValueOnce(new Error("disk full"));
    expect((await approveAll(tool, paused)).error.message).toContain("disk full");
    expect((await approveAll(tool, paused)).ok).toBe(true);
    expect([await resultOf(tool, "return state.receipt", session), ran]).toEqual(["paid 1", ["pay 1"]]);
  });

  test("a resume that is tried again after its save gives what it saved", async () => {
    const [store, session] = [db.store(), newSession()];
    const tool = sandbox({ store, tools: bank().tools });
    const paused = await tool.run("await pay(1); return (state.id = crypto.randomUUID())", session);
    spyOn(store, "deleteRun").mockRejectedValueOnce(new Error("disk full"));
    await approveAll(tool, paused);
    await tool.run("state.other = 1", session);
    expect((await approveAll(tool, paused)).result).toBe(await resultOf(tool, "return state.id", session));
  });

  test("a resume that is tried again does not take another run's equal write for its own", async () => {
    const [store, session] = [db.store(), newSession()];
    const tool = sandbox({ store, tools: bank().tools });
    const count = "state.n = (state.n ?? 0) + 1; return 1";
    const paused = await tool.run(`await pay(1); ${count}`, session);
    spyOn(store, "writeSession").mockRejectedValueOnce(new Error("disk full"));
    await approveAll(tool, paused);
    await tool.run(count, session);
    expect((await approveAll(tool, paused)).error.kind).toBe("busy");
  });

  test("a resume that is cancelled after its last call saves no state", async () => {
    const [store, session] = [db.store(), newSession()];
    const tool = sandbox({ store, tools: bank().tools });
    const code = "state.receipt = await pay(1); await new Promise((done) => setTimeout(done, 500)); return 1";
    const paused = await tool.run(code, session);
    const resuming = approveAll(tool, paused);
    await until(async () => (await store.readRun(paused.paused.runId)).join().includes("paid 1"));
    expect([await tool.cancel(paused.paused.runId), (await resuming).error?.kind]).toEqual([true, "busy"]);
    expect(await resultOf(tool, "return state", session)).toEqual({});
  });

  test("a conflict on one key fails the later run, and does not run its tool again", async () => {
    expect(await overlap("state.n++", "state.n++")).toMatchObject({
      error: { kind: "busy", message: expect.stringContaining("state.n") },
      calls: 1,
      state: { n: 1 },
    });
  });

  test("programs that call no tool never fail on a conflict", async () => {
    const [hosts, session] = [[host(), host(), host()], newSession()];
    const add = "return state.n = (state.n ?? 0) + 1";
    const counts = await Promise.all(
      Array.from({ length: 12 }, (_, n) => resultOf(hosts[n % 3], add, session)),
    );
    expect(counts.toSorted((a, b) => a - b)).toEqual(Array.from({ length: 12 }, (_, n) => n + 1));
  });

  test("a paused run replays on the state it began with, and saves only at its end", async () => {
    const [tool, session] = [host(), newSession()];
    await resultOf(tool, "state.price = 5; return 1", session);
    const paused = await tool.run(
      "state.bill = 1; state.receipt = await pay(state.price); return 1",
      session,
    );
    expect(await resultOf(tool, "state.price = 6; return state", session)).toEqual({ price: 6 });
    expect((await approveAll(tool, paused, newSession())).error.message).toContain("another session");
    expect((await approveAll(host(), paused)).ok).toBe(true);
    expect(await resultOf(tool, "return state", session)).toEqual({ price: 6, bill: 1, receipt: "paid 5" });
  });

  test("a pause that outlasts its session brings the state back", async () => {
    const [tool, session] = [host(), newSession()];
    await resultOf(tool, "state.paid = []; state.rows = 3; return 1", session);
    const paused = await tool.run("return state.paid.push(await pay(1))", session);
    setSystemTime(Date.now() + 3 * DAY_MS);
    expect(JSON.parse(tool.reply(await approveAll(tool, paused))).note).toContain("has come back");
    expect(await resultOf(tool, "return state", session)).toEqual({ paid: ["paid 1"], rows: 3 });
  });

  test.each([
    ["return state.rows ?? 0", {}],
    ["state.note = 1; state.rows = 4; return 1", { note: 1, rows: 4 }],
  ])("also where the session has begun again meanwhile: %s", async (meanwhile, written) => {
    const [tool, session] = [host(), newSession()];
    for (const round of [1, 2]) {
      await resultOf(tool, "state = { paid: [], rows: 3 }; return 1", session);
      const paused = await tool.run("return state.paid.push(await pay(1))", session);
      setSystemTime(Date.now() + 3 * round * DAY_MS);
      await resultOf(tool, meanwhile, session);
      expect((await approveAll(tool, paused)).ok).toBe(true);
      expect(await resultOf(tool, "return state", session)).toEqual({
        paid: ["paid 1"],
        rows: 3,
        ...written,
      });
    }
  });

  test("two pauses over one expiry both bring back their keys, and one that only reads brings none", async () => {
    const [tool, session] = [host(), newSession()];
    await resultOf(tool, "state.a = state.draft = 1; return 1", session);
    const reading = await tool.run("return [state.draft, await pay(1)]", session);
    await resultOf(tool, "return delete state.draft", session);
    const first = await tool.run("state.first = await pay(1); return 1", session);
    await resultOf(tool, "state.b = []; return 1", session);
    const second = await tool.run("return state.b.push(await pay(2))", session);
    setSystemTime(Date.now() + 3 * DAY_MS);
    for (const paused of [first, second, reading]) expect((await approveAll(tool, paused)).ok).toBe(true);
    expect(await resultOf(tool, "return state", session)).toEqual({ a: 1, first: "paid 1", b: ["paid 2"] });
  });

  test.each(["run", "host"])(
    "what a %s deleted during a pause stays deleted, also in a session that once expired",
    async (who) => {
      const [tool, session] = [host(), newSession()];
      await resultOf(tool, "state.old = 1; return 1", session);
      setSystemTime(Date.now() + 3 * DAY_MS);
      await resultOf(tool, "state.secret = 1; return 1", session);
      const paused = await tool.run("state.paid = await pay(1); return 1", session);
      if (who === "host") await tool.deleteSession(session.session);
      else await resultOf(tool, "return delete state.secret", session);
      expect((await approveAll(tool, paused)).ok).toBe(true);
      expect(await resultOf(tool, "return state", session)).toEqual({ paid: "paid 1" });
    },
  );
}
