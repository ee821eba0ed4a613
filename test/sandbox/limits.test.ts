import { describe, expect, test } from "bun:test";
import { codeModeTool } from "../../src";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";

const nested = (depth) => `Array.from({ length: ${depth} }).reduce((inner) => [inner], 0)`;

describe.each(backends)("limits on %s", (backend) => {
  const make = sandboxes(backend);
  const text = plain((length) => "x".repeat(length));

  // Each program is exactly at its limit with n, and just past it with n + 1.
  test.each([
    ["maxCodeChars", 50, 50, (n) => "return 1".padEnd(n)],
    ["maxValueChars", 100, 98, (n) => `return "x".repeat(${n})`],
    ["maxValueChars", 100, 96, (n) => `await echo("x".repeat(${n})); return 1`],
    ["maxValueChars", 100, 98, (n) => `await text(${n}); return 1`],
    ["maxValueDepth", 20, 20, (n) => `return ${nested(n)}`],
    ["maxValueDepth", 2048, 2048, (n) => `return ${nested(n)}`],
    ["maxCalls", 5, 5, (n) => `for (let i = 0; i < ${n}; i++) await echo(i); return 1`],
    ["maxTimers", 5, 5, (n) => `for (let i = 0; i < ${n}; i++) setTimeout(() => {}, 1e6); return 1`],
    ["maxTraceChars", 200, 96, (n) => `await echo("x".repeat(96)); await echo("x".repeat(${n})); return 1`],
    ["maxStateChars", 100, 92, (n) => `state.s = "x".repeat(${n}); return 1`],
  ])("%s of %d", async (name, limit, n, program) => {
    const tool = make({ tools: { text }, limits: { [name]: limit } });
    expect(await kindOf(tool, program(n), { session: "s" })).toBe("ok");
    const { error } = await tool.run(program(n + 1), { session: "s" });
    expect(error).toMatchObject({ kind: "limit", message: expect.stringContaining(String(limit)) });
    await tool.dispose();
  });

  test("a value that only expands when written is refused without being written", async () => {
    expect(await kindOf(make(), 'return Array(1e5).fill("x".repeat(1e6))')).toBe("limit");
  });

  test("calls beyond the in-flight limit wait their turn", async () => {
    let [now, peak] = [0, 0];
    const work = plain(async (n) => {
      peak = Math.max(peak, ++now);
      await Bun.sleep(20);
      now--;
      return n;
    });
    const tool = make({ tools: { work }, limits: { maxCallsInFlight: 3 } });
    expect(await resultOf(tool, "return Promise.all([1, 2, 3, 4, 5, 6, 7].map((n) => work(n)))")).toEqual([
      1, 2, 3, 4, 5, 6, 7,
    ]);
    expect(peak).toBe(3);
  });

  test("many large results in flight all arrive", async () => {
    const code =
      "let sum = 0; await Promise.all(Array.from({ length: 100 }, () => text(2e5).then((s) => { sum += s.length }))); return sum";
    expect(await resultOf(make({ tools: { text } }), code)).toBe(2e7);
  });

  test("a log that is cut keeps its last lines too", async () => {
    const tool = make({ limits: { maxLogChars: 80 } });
    const { log } = await tool.run('for (let i = 0; i < 50; i++) log("row " + i); log("sum"); return 1');
    expect(log.slice(-3)).toEqual([expect.stringContaining("[log cut"), "row 49", "sum"]);
  });

  test("a log of tiny lines reaches its limit", async () => {
    const tool = make({ limits: { maxLogChars: 100 } });
    expect((await tool.run("for (let i = 0; i < 100; i++) log(1); return 1")).log).toEqual(
      Array(100).fill("1"),
    );
  });

  test("a cut splits no character", async () => {
    const tool = make({ limits: { maxLogChars: 81 } });
    const { log } = await tool.run('log("😀".repeat(50)); log("a" + "😀".repeat(50)); return 1');
    expect(log.map((line) => line.isWellFormed())).toEqual([true, true]);
  });

  test("a value too large to log shows its start", async () => {
    const code = `const rows = Array.from({ length: 50000 }, (_, id) => ({ id, note: "some words about it" }));
      log({ error: new Error("no"), url: new URL("a:b"), body: "x".repeat(2e6), rows }); return 1`;
    const [line] = (await make().run(code)).log;
    expect(line).toMatch(
      /^\{"error":"Error: no","url":"a:b","body":"x+…","rows":\[\{"id":0,.*"…\[more\]"\]\}$/,
    );
  });

  test("the log is cut at its limit, and says so", async () => {
    const tool = make({ limits: { maxLogChars: 10 } });
    expect((await tool.run('log("12345"); log("67890"); return 1')).log).toEqual(["12345", "67890"]);
    const cut = await tool.run('log("12345"); log("678901"); for (let i = 0; i < 1e6; i++) log(i); return 1');
    expect(cut).toMatchObject({ ok: true, log: ["12345", expect.stringMatching(/^67890\[log cut/)] });
    expect((await tool.run('throw new Error("longer than the log"); return 1')).error?.message).toBe(
      "longer than the log",
    );
  });

  test("a smaller or larger memoryLimit moves the cap", async () => {
    const fill = (mb) => `return new Uint8Array(${mb} * 2 ** 20).fill(1).length`;
    const [small, large] = [make({ memoryLimit: 16 }), make({ memoryLimit: 256 })];
    expect([
      await kindOf(small, fill(8)),
      await kindOf(small, fill(30)),
      await kindOf(large, fill(200)),
    ]).toEqual(["ok", "memory", "ok"]);
  });
});

test.each([
  [undefined, "tools"],
  [{ tools: {}, timeout: 0 }, "timeout"],
  [{ tools: {}, timeout: 2 ** 31 }, "timeout"],
  [{ tools: {}, timeout: "5" }, "timeout"],
  [{ tools: {}, timout: 5 }, '"timout"'],
  [{ tools: {}, memoryLimit: Number.NaN }, "memoryLimit"],
  [{ tools: {}, poolSize: 1.5 }, "poolSize"],
  [{ tools: {}, recycleAfter: 0 }, "recycleAfter"],
  [{ tools: {}, backend: "vm" }, "backend"],
  [{ tools: {}, store: {} }, "store"],
  [{ tools: {}, limits: { maxCall: 1 } }, '"maxCall"'],
  [{ tools: {}, limits: { maxCallsInFlight: 0 } }, "limits.maxCallsInFlight"],
])("bad options throw at once: %j", (options, named) => {
  expect(() => codeModeTool(options)).toThrow(named);
});
