import type { ErrorKind, ToolSet } from "../../src";

const tool = (handler: (...args: never[]) => unknown) => ({
  description: "A tool.",
  tsSignature: "(...args: unknown[]) => Promise<unknown>",
  handler,
});

export const tools: ToolSet = {
  echo: tool((value: unknown) => value),
  slow: tool((value: unknown) => Bun.sleep(1).then(() => value)),
  rows: tool((n: number) => Array.from({ length: 200 }, (_, id) => ({ id, n, name: `é${id}` }))),
  fail: tool((n: number) => Promise.reject(new Error(String(n)))),
  hang: tool(() => new Promise(() => {})),
};

export interface Case {
  /** Of every 10,000 runs. */
  share: number;
  /** Unless the case has a `kind`, the program must give `n`, which no other run has. */
  code(n: number): string;
  kind?: ErrorKind;
  abortAfterMs?: number;
}

const ordinary: Case[] = [
  { share: 2700, code: (n) => `return ${n}` },
  { share: 2500, code: (n) => `return await echo(await echo(${n}))` },
  { share: 1000, code: (n) => `return (await Promise.all([slow(0), echo(0), slow(${n})]))[2]` },
  { share: 1000, code: (n) => `return (await rows(${n})).find((row) => row.name === "é199").n` },
  { share: 800, code: (n) => `return Number((await echo(new Map([[1, [${n}n, new Date]]]))).get(1)[0])` },
  { share: 500, code: (n) => `const n: number = await echo(${n}); n` },
  { share: 300, code: (n) => `log(${n}); await new Promise((r) => setTimeout(r)); return ${n}` },
  { share: 300, code: (n) => `return [].leak ?? globalThis.leak ?? ${n}` },
  { share: 500, code: (n) => `try { await fail(${n}) } catch (error) { return +error.message }` },
  { share: 240, code: (n) => `await fail(${n}); return 0`, kind: "thrown" },
  { share: 50, code: () => "await hang(); return 0", kind: "aborted", abortAfterMs: 30 },
  { share: 10, code: () => "await hang(); return 0", kind: "timeout" },
];

const hostile: Case[] = [
  { share: 1, code: () => "for (;;) await 0; return 0", kind: "timeout" },
  { share: 19, code: () => "for (;;) log(echo(0)); return 0", kind: "aborted", abortAfterMs: 10 },
  {
    share: 10,
    code: () => "const a = []; for (;;) a.push(new Uint8Array(8e6).fill(1)); return 0",
    kind: "memory",
  },
  { share: 15, code: () => "const f = () => 1 + f(); return f()", kind: "thrown" },
  { share: 15, code: () => "await new Promise(() => {}); return 0", kind: "deadlock" },
  { share: 10, code: () => "return Array(1e4).fill('x'.repeat(1e4))", kind: "limit" },
  { share: 10, code: () => "return 0 }); (async function () {", kind: "syntax" },
  {
    share: 20,
    code: (n) =>
      `globalThis.leak = Array.prototype.leak = JSON.stringify = Promise.prototype.then = -1; return await echo(${n})`,
  },
];

/** One entry for each of 10,000 runs, 1% of them hostile. */
export const DECK: Case[] = [...ordinary, ...hostile].flatMap((one) => Array(one.share).fill(one));
