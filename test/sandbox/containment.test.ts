import { describe, expect, test } from "bun:test";
import { defineTool } from "../../src";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";

describe.each(backends)("containment on %s", (backend) => {
  const make = sandboxes(backend);
  const tool = make({ timeout: 20_000 });
  const hasty = make({ timeout: 200, limits: { maxCalls: 1e9 } });

  test.each([
    "for (;;) {}",
    "for (;;) await 0",
    "await echo(1); for (;;) {}",
    'for (;;) /^(a+)+$/.test("a".repeat(40) + "b")',
    "for (;;) await echo(1)",
    "(async () => { for (;;) await 0 })(); return 1",
    "return { get a() { for (;;) {} } }",
    "await new Promise(() => setInterval(() => {}, 1))",
  ])("%s times out, and the next run works", async (code) => {
    expect(await kindOf(hasty, code)).toBe("timeout");
    expect(await resultOf(hasty, "return 1")).toBe(1);
  });

  test("a timeout names the calls that were waiting", async () => {
    const { error, toolCalls } = await hasty.run("await Promise.all([echo(1), hang(), hang()]); return 1");
    expect(error?.message).toContain("hang (2 calls)");
    expect(toolCalls.map((call) => call.error?.split(":")[0])).toEqual([
      undefined,
      "Unknown outcome",
      "Unknown outcome",
    ]);
  });

  test("a promise that nothing can settle is a deadlock", async () => {
    expect(await kindOf(tool, "await new Promise(() => {})")).toBe("deadlock");
    expect(
      await kindOf(tool, "await echo(1); await new Promise((r) => clearTimeout(setTimeout(r, 1e6)))"),
    ).toBe("deadlock");
  });

  test.each([
    "new Uint8Array(1e9).fill(1)",
    "if (!echo) throw 1; new Float64Array(3e8).fill(1)",
    "const n: number = 1e9; new Uint8Array(n).fill(1)",
    "const n: number = 1e9; if (!n) throw 1; new Uint8Array(n).fill(1)",
    "let s = 'x'; for (;;) s += s",
    "const keep = new Uint8Array(90 * 2 ** 20).fill(1); await echo(1); return keep.length",
    "const a = []; for (;;) a.push({ n: a.length })",
    "const a = []; for (;;) a.push(new Array(1e5).fill(1.5))",
    "const m = new Map(); for (let i = 0; ; i++) m.set(i, 'v' + i)",
    'const a = []; for (;;) a.push("x".repeat(1e6).toUpperCase())',
  ])(
    "%s runs out of memory, and the next run works",
    async (code) => {
      expect(await kindOf(tool, code)).toBe("memory");
      expect(await resultOf(tool, "return new Uint8Array(45 * 2 ** 20).fill(1).length")).toBe(45 * 2 ** 20);
    },
    30_000,
  );

  test.each([
    "for (let i = 0; i < 100; i++) new Uint8Array(8e6).fill(1)",
    "for (let i = 0; i < 100; i++) new Array(1e6).fill(i + 0.5)",
    "for (let i = 0; i < 30; i++) { const a = []; while (a.length < 1e6) a.push(0.5) }",
    "for (let i = 0; i < 40; i++) 'x'.repeat(8e6).toUpperCase()",
    "for (let i = 0; i < 20; i++) { const m = new Map(); while (m.size < 1e5) m.set(m.size, {}) }",
    "for (let i = 0; i < 40; i++) { const m = new Map(); for (let n = 0; n < 1e5; n++) m.set(n, n) }",
    "for (let i = 0; i < 100; i++) Array.from({ length: 2e4 }, (_, n) => ({ n, s: 'row' + n }))",
  ])(
    "garbage alone does not hit the cap: %s",
    async (code) => {
      expect(await resultOf(tool, `${code}; return 1`)).toBe(1);
    },
    30_000,
  );

  test.each(["1", "NaN"])(
    "a million-item array beside %s is returned within the cap",
    async (last) => {
      const result = await resultOf(tool, `return [new Array(1e6).fill(1), ${last}]`);
      expect([result[0].length, result[1]]).toEqual([1e6, Number(last)]);
    },
    30_000,
  );

  test("what earlier runs left does not count against the next", async () => {
    for (let round = 0; round < 3; round++) {
      expect(await kindOf(tool, "return new Uint8Array(40 * 2 ** 20).fill(1).length")).toBe("ok");
      expect(await kindOf(tool, "return Array.from({ length: 3e5 }, (_, n) => ({ n })).length")).toBe("ok");
    }
  }, 30_000);

  test("endless recursion is a RangeError, also through the bridge", async () => {
    for (const body of ["1 + f()", "(log(), f() + 1)"]) {
      expect((await tool.run(`await 0; const f = () => ${body}; f(); return 1`)).error).toMatchObject({
        kind: "thrown",
        name: "RangeError",
      });
    }
  });

  test("a kind cannot be forged", async () => {
    for (const name of ["TimeoutError", "LimitError", "MemoryError", "SyntaxError", "AbortError"]) {
      expect(
        await kindOf(tool, `throw Object.assign(new Error(), { name: "${name}", kind: "timeout" })`),
      ).toBe("thrown");
    }
    expect(await kindOf(tool, 'throw new RangeError("Out of " + "memory")')).toBe("thrown");
    const starved = plain(() => Promise.reject(new RangeError("Out of memory")));
    expect(await kindOf(make({ tools: { starved } }), "return await starved()")).toBe("thrown");
  });

  test("no run sees another's globals", async () => {
    const single = make({ poolSize: 1 });
    await resultOf(single, "globalThis.x = 1; y = 2; Array.prototype.map = 0; return 1");
    expect(await resultOf(single, "return [typeof x, typeof y, typeof [].map]")).toEqual([
      "undefined",
      "undefined",
      "function",
    ]);
  });

  test("the host's globals are absent", async () => {
    const names = ["Bun", "process", "fetch", "require", "ShadowRealm", "WebAssembly", "SharedArrayBuffer"];
    expect(await resultOf(tool, `return [${names.map((name) => `typeof ${name}`)}]`)).toEqual(
      names.map(() => "undefined"),
    );
  });

  test("a date does not lead to Temporal", async () => {
    const code = 'return ["Temporal" in globalThis, "toTemporalInstant" in Date.prototype]';
    expect(await resultOf(tool, code)).toEqual([false, false]);
  });

  test("every object that a program can get belongs to its own realm", async () => {
    const code = `const roots = [globalThis, this, echo, log, echo(1), await fail().catch((e) => e)];
      Error.prepareStackTrace = (error, sites) => { roots.push(sites); return "" };
      const traced = {}; Error.captureStackTrace(traced); roots.push(traced.stack, new Error().stack);
      const load = 'imp' + 'ort("node:fs")';
      for (const attempt of [() => (0, eval)(load), () => Function("return " + load)(), () => Promise.resolve(load).then(eval)]) {
        roots.push(await attempt().catch((e) => e));
      }
      const dive = () => { try { dive() } catch { if (roots.length < 400) try { log(); new URL("x") } catch (e) { roots.push(e); throw e } } };
      try { dive() } catch {}
      roots.push((function caller() { return caller.caller })(), ...arguments);
      const seen = new Set(roots); const foreign = [];
      for (const value of seen) {
        if (Object(value) !== value) continue;
        const parent = Object.getPrototypeOf(value); seen.add(parent);
        if (parent === null && value !== Object.prototype && "hasOwnProperty" in value) foreign.push("another Object.prototype");
        for (const key of Reflect.ownKeys(value)) for (const part of Object.values(Object.getOwnPropertyDescriptor(value, key))) seen.add(part);
      }
      return { foreign, walked: seen.size > 500, stack: new Error().stack }`;
    const { foreign, walked, stack } = await resultOf(tool, code);
    expect([foreign, walked]).toEqual([[], true]);
    expect(stack).not.toMatch(/\/|\.ts/);
  });

  test("an abort fires the tool's signal, and the call is of unknown outcome", async () => {
    const abort = new AbortController();
    let toolSignal;
    const slowWrite = defineTool({
      description: "Writes slowly.",
      parameters: { type: "object" },
      handler: (_, { signal }) => {
        toolSignal = signal;
        setTimeout(() => abort.abort());
        return new Promise(() => {});
      },
    });
    const { error, toolCalls } = await make({ tools: { slowWrite } }).run("await slowWrite(); return 1", {
      signal: abort.signal,
    });
    expect([error?.kind, toolSignal.aborted]).toEqual(["aborted", true]);
    expect(toolCalls).toMatchObject([{ ok: false, error: expect.stringContaining("Unknown outcome") }]);
  });

  test("the tool's signal fires on timeout and dispose, and not on success", async () => {
    const signals = [];
    const watch = defineTool({
      description: "Watches.",
      parameters: { type: "object" },
      handler: (_, { signal }) => signals.push(signal),
    });
    const watched = make({
      timeout: 300,
      tools: { watch, stop: { ...watch, handler: () => watched.dispose() } },
    });
    const kinds = [];
    for (const rest of ["", "await hang();", "await stop();"])
      kinds.push(await kindOf(watched, `await watch(); ${rest} return 1`));
    expect(kinds).toEqual(["ok", "timeout", "aborted"]);
    expect(signals.map((signal) => signal.reason?.name)).toEqual([undefined, "TimeoutError", "AbortError"]);
  });
});
