import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { sqlStore } from "../../src/durable/sql-store";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";
import { gate } from "./support";

setDefaultTimeout(30_000);

describe.each(backends)("sessions on %s", (backend) => {
  const sandbox = sandboxes(backend);

  test("the prompt mentions state only where the host uses sessions", () => {
    expect(sandbox({ sessions: true }).description).toContain("`state`");
    expect(sandbox().description).not.toContain("state");
  });

  test("state can be replaced whole, and a local or a field of that name leaves it alone", async () => {
    const [tool, session] = [sandbox(), { session: "a" }];
    await resultOf(tool, "state = { ...state, n: 1 }; return 1", session);
    expect(await resultOf(tool, 'var state = { state: "open" }; return state.state', session)).toBe("open");
    expect(await resultOf(tool, "return globalThis.state", session)).toEqual({ n: 1 });
  });

  test.each([
    'state.a = "x".repeat(8e6)',
    'state.a = new Map(); for (let i = 0; i < 9e4; i++) state.a.set("user" + i, { n: i })',
    'state.a = Array.from({ length: 5e4 }, (_, id) => ({ id, name: "Row " + id, note: "é".repeat(60) + id }))',
  ])("what one run could save, the next can read: %s", async (code) => {
    const [tool, session] = [sandbox({ timeout: 20_000 }), { session: "a" }];
    await resultOf(tool, `${code}; state.cursor = 7; return 1`, session);
    expect(await resultOf(tool, "return state.cursor", session)).toBe(7);
  });

  test("a URL is kept as its text", async () => {
    const [tool, session] = [sandbox(), { session: "a" }];
    await resultOf(tool, 'state.next = new URL("https://a.example/?page=2"); return 1', session);
    expect(await resultOf(tool, "return [typeof state.next, state.next]", session)).toEqual([
      "string",
      "https://a.example/?page=2",
    ]);
  });

  test("a declaration that would read state as empty is refused", async () => {
    const [tool, session] = [sandbox(), { session: "a" }];
    for (const value of ["state || {}", '(typeof state === "object" ? state : {})']) {
      const { error } = await tool.run(`var state = ${value}; state.n = 1; return state`, session);
      expect(error).toMatchObject({ kind: "syntax", message: expect.stringContaining("always exists") });
    }
  });

  test("such a declaration is found wherever it stands, but only in a session", async () => {
    const tool = sandbox();
    for (const code of [
      "var a = 1, state = state || {}; return a",
      "```ts\nvar state: any = state ?? {}\n```",
      "async function main() { var state = state || {}; return 1 }",
      "for (const { state } of [{}]) log(state)\nvar state = state || {}; return 1",
    ]) {
      expect((await tool.run(code, { session: "a" })).error?.message).toContain("always exists");
      expect(await kindOf(tool, code)).toBe("ok");
    }
  });

  test("what only looks like such a declaration runs", async () => {
    const tool = sandbox();
    for (const code of [
      "// no need for var state = state || {}\nreturn 1",
      "return 'var state = state || {}' && 1",
      "function f(state) { var state = state || {}; return state.n } return f({ n: 1 })",
      "var state = 0; var a, state = state + 1; return state",
      "var a, state = (state) => state; return state(1)",
      "var state = { n: 1, read: () => state.n }; return state.read()",
    ]) {
      expect([code, await resultOf(tool, code, { session: "a" })]).toEqual([code, 1]);
    }
  });

  test("memory is bounded: the least recently used session expires, and the model is told", async () => {
    const tool = sandbox({ limits: { maxSessionMemoryChars: 25_000 } });
    const fill = (session) => resultOf(tool, 'state.s = "x".repeat(10000); return 1', { session });
    const read = async (session) =>
      JSON.parse(await tool.handler({ code: "return state.s?.length ?? 0" }, { session }));
    await fill("a");
    await fill("b");
    await read("a");
    await fill("c");
    expect([await read("a"), await read("c")]).toEqual(Array(2).fill({ ok: true, result: 10000 }));
    expect(await read("b")).toEqual({ ok: true, result: 0, note: expect.stringContaining("expired") });
  });

  test("a run that waits for its session can be refused or aborted, and other sessions go ahead", async () => {
    const wait = gate();
    const tool = sandbox({ tools: { wait: wait.tool }, limits: { maxQueued: 1 } });
    const holding = tool.run("await wait(); return state.n = 1", { session: "a" });
    await wait.entered;
    const controller = new AbortController();
    const waiting = kindOf(tool, "return state", { session: "a", signal: controller.signal });
    expect(await kindOf(tool, "return state", { session: "a" })).toBe("busy");
    expect(await resultOf(tool, "return state", { session: "b" })).toEqual({});
    controller.abort();
    expect(await waiting).toBe("aborted");
    wait.open();
    await holding;
    expect(await resultOf(tool, "return state", { session: "a" })).toEqual({ n: 1 });
  });

  test("runs that tools start take turns in their session", async () => {
    const add = "const n = state.n ?? 0; await sleep(5); return state.n = n + 1";
    const tool = sandbox({ tools: { inner: plain(() => resultOf(tool, add, { session: "a" })) } });
    expect(await resultOf(tool, "return [inner(), inner(), inner()]")).toEqual([1, 2, 3]);
  });

  test("a run that outlives its outer one may still start another in its session", async () => {
    const session = { session: "a" };
    let background;
    const tools = {
      start: plain(() => {
        background = resultOf(tool, "await outerEnded(); return state.a = await inner()", session);
      }),
      outerEnded: plain(async () => (await outer).ok),
      inner: plain(() => resultOf(tool, "return state.b = 2", session)),
    };
    const tool = sandbox({ tools });
    const outer = tool.run("await start()");
    await outer;
    expect(await background).toBe(2);
  });

  test("only a program that can mean the global state waits for its session", async () => {
    const wait = gate();
    const tool = sandbox({ tools: { wait: wait.tool }, limits: { maxQueued: 0 } });
    const holding = tool.run("await wait(); return state.n = 1", { session: "a" });
    await wait.entered;
    const kindsOf = (codes) => Promise.all(codes.map((code) => kindOf(tool, code, { session: "a" })));
    const others = [
      "return { id: 1, state: 'open' }.state",
      "// Is this one open?\nreturn [{}].map((issue) => issue?.state)",
    ];
    const global = [
      "return { ...state }",
      "return { a: 1, state }",
      "return 1 ? state: 0",
      "// Read it.\nstate.n",
      "return globalThis\n.state",
      "return (this as any).state",
    ];
    expect([await kindsOf(others), await kindsOf(global)]).toEqual([["ok", "ok"], global.map(() => "busy")]);
    wait.open();
    await holding;
  });

  test("a tool may start a run in its caller's session", async () => {
    const session = { session: "a" };
    const tool = sandbox({ tools: { inner: plain(() => resultOf(tool, "return state.b = 2", session)) } });
    await resultOf(tool, "state.a = 1; return await inner()", session);
    expect(await resultOf(tool, "return state", session)).toEqual({ a: 1, b: 2 });
  });
});

test.each([undefined, "", "runs.db", "mysql://localhost/runs"])("sqlStore refuses the URL %p", (url) => {
  expect(() => sqlStore(url)).toThrow("sqlite:// or postgres://");
});
