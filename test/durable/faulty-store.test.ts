import { describe, expect, setDefaultTimeout, spyOn, test } from "bun:test";
import { connect, createServer } from "node:net";
import { SQL } from "bun";
import { SqlStore } from "../../src/durable/sql-store";
import { kindOf, resultOf, sandboxes, until } from "../support/sandbox";
import { approveAll, bank, database } from "./support";

setDefaultTimeout(60_000);

describe("a store that is slow or fails", () => {
  const sandbox = sandboxes("auto");
  const db = database("PostgreSQL");

  function host(options = {}) {
    const [{ ran, tools }, store] = [bank(), db.store()];
    return { ran, store, tool: sandbox({ store, tools, ...options }) };
  }

  /** Holds the next call of a method back until `release`. */
  function hold(store, method) {
    const [entered, released] = [Promise.withResolvers(), Promise.withResolvers()];
    const original = store[method].bind(store);
    spyOn(store, method).mockImplementationOnce(async (...args) => {
      entered.resolve();
      await released.promise;
      return original(...args);
    });
    return { entered: entered.promise, release: released.resolve };
  }

  test("a connection that goes silent fails its run, and the next run connects anew", async () => {
    const url = new URL(await db.create());
    const { port } = url;
    let isSilent = false;
    await using proxy = createServer((near) => {
      const far = connect(Number(port), "127.0.0.1");
      near.on("data", (bytes) => isSilent || far.write(bytes)).on("close", () => far.destroy());
      for (const socket of [near, far]) socket.on("error", () => {});
      far.pipe(near);
    });
    await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
    url.port = proxy.address().port;
    await using store = new SqlStore(url.href, 3000);
    const [tool, session] = [sandbox({ store }), { session: "a" }];
    await resultOf(tool, "return state.n = 1", session);
    isSilent = true;
    expect((await tool.run("return state.n", session)).error).toMatchObject({
      kind: "crash",
      message: expect.stringContaining("no answer within 3000 ms"),
    });
    isSilent = false;
    expect(await resultOf(tool, "return state.n", session)).toBe(1);
  });

  test.each([
    ["readSession", (tool, signal) => tool.run("return state", { session: "a", signal })],
    ["readRun", (tool, signal) => tool.resume("an id", {}, { signal })],
  ])("an abort does not wait for %s", async (method, start) => {
    const events = [];
    const { store, tool } = host({ onEvent: ({ type }) => events.push(type) });
    const [read, controller] = [hold(store, method), new AbortController()];
    const running = start(tool, controller.signal);
    await read.entered;
    controller.abort();
    expect([(await running).error.kind, events]).toEqual(["aborted", ["run-start", "run-end"]]);
  });

  test("nor does dispose", async () => {
    const { store, tool } = host();
    const read = hold(store, "readSession");
    const running = kindOf(tool, "return state", { session: "a" });
    await read.entered;
    await tool.dispose();
    expect(await running).toBe("aborted");
  });

  test("a write that was given up behind a lock does not land later", async () => {
    const url = await db.create();
    await using store = new SqlStore(url, 3000);
    await using locker = new SQL(url, { max: 1 });
    const append = (runId) =>
      store.appendToRun({ runId, approvals: "[]", expiresAt: Date.now() + 1e6 }, 0, "[]");
    await append("early");
    await locker.begin(async (held) => {
      await held`LOCK TABLE codemode_journal IN SHARE MODE`;
      await expect(append("late")).rejects.toThrow("no answer");
      await until(async () => (await held`SELECT 1 FROM pg_locks WHERE NOT granted`).length === 0);
    });
    expect((await store.listRuns()).map(({ runId }) => runId)).toEqual(["early"]);
  });

  test("a write that outlasts the timeout costs neither the run nor its call", async () => {
    const ended = Promise.withResolvers();
    const { ran, store, tool } = host({
      timeout: 1500,
      onEvent: ({ type }) => type === "call-end" && ended.resolve(),
    });
    const paused = await tool.run("return pay(1)");
    const write = hold(store, "appendToRun");
    const resuming = approveAll(tool, paused);
    await ended.promise;
    write.release();
    expect([(await resuming).error.message, ran]).toEqual([expect.stringContaining("The store failed"), []]);
    expect([(await approveAll(tool, paused)).result, ran]).toEqual(["paid 1", ["pay 1"]]);
  });

  test("dispose waits for the store, and a call that it kept from starting runs at the next resume", async () => {
    const [first, second] = [host(), host()];
    const paused = await first.tool.run("return pay(1)");
    const write = hold(first.store, "appendToRun");
    const resuming = approveAll(first.tool, paused);
    await write.entered;
    setTimeout(write.release, 100);
    await first.tool.dispose();
    expect((await first.store.readRun(paused.paused.runId)).at(-1)).toBe('[["withdraw",0]]');
    expect([(await resuming).error.kind, (await approveAll(second.tool, paused)).result]).toEqual([
      "aborted",
      "paid 1",
    ]);
    expect([first.ran, second.ran]).toEqual([[], ["pay 1"]]);
  });

  test("a pause whose write was not confirmed is not left to be approved", async () => {
    const store = db.store(await db.create());
    const tool = sandbox({ store, tools: bank().tools });
    const append = store.appendToRun.bind(store);
    spyOn(store, "appendToRun").mockImplementationOnce(async (...args) => {
      await append(...args);
      throw new Error("connection lost");
    });
    expect([await kindOf(tool, "return pay(1)"), await tool.listPaused()]).toEqual(["crash", []]);
  });
});
