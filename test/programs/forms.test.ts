import { describe, expect, test } from "bun:test";
import { backends } from "../support/backends";
import { resultOf, sandboxes } from "../support/sandbox";

const COMMON = [
  "return 1 // done",
  "const a = 1; a",
  "async () => 1",
  "async () => { return 1; };",
  "(async () => { return 1 })()",
  "const k = 1; export default async () => k",
  "async function main() { return 1 }",
  "async function main() { return 1 }\nmain()",
  "interface R { n: number }; const r = { n: 1 } satisfies R; return (r.n ? 1 : 2) as number",
  "await new Promise((r) => setTimeout(r)); return 1",
  "const echo = 1; return echo",
];

const JAVASCRIPT = [
  "#!/usr/bin/env bun\nreturn 1",
  "\ufeff#!/usr/bin/env bun\r\n1",
  '"use strict"; return (function () { return this })() === undefined ? 1 : 2',
  "'use strict'\nconst f = function () { return this }\nf() === undefined ? 1 : 2 // strict",
  "await echo(1)",
  "const f = () => { return 1 }\nf()",
  "const s = 'return 2'; s.length - 7",
  "one()\nfunction one() { return 1 }",
  "try { await fail(); 2 } catch { 1 } finally { 3 }",
  "if (await echo(false)) 2\nelse if (true) { const a = 1; a } else 3",
  "let r; r = await echo(1)",
  "async function () { return 1 }",
  "// Counts.\nasync function () { return 1 }();",
  "(async () => 1);",
  "void (async () => 1)()",
  "async function run() { return helper() }\nfunction helper() { return 1 }",
  "const run = async (n = 1) => n",
  "const a = () => 2, b = () => 1; b",
  "export const a = 1; return await echo(a)",
  "async ({ echo }) => await echo(1)",
  ...["tools", "codemode", "functions", "api", "mcp"].map(
    (name) => `async (${name}) => await ${name}.echo(1)`,
  ),
  "export default async function ({ echo }) { return echo(1) }",
  "async function main(input) { return input ?? 1 }",
  "async function main({ name = 1 } = {}) { return name }",
  "const run = async ({ echo }) => echo(1); export default run",
  "export default 1",
  "export default await echo(1);",
  "export default async function () { return 1 }",
  "export default function run() { return one }\nconst one = 1",
  "function run() { return 1 }\nexport { run as default }",
  "const a = 1\nexport { a }\n;[a][0]",
  "export {};\nreturn 1",
  'const s = "export default 2; import a from \'b\'"; return s.startsWith("export default") ? 1 : 2',
  'return "import(x)".length - 8',
];

const TYPESCRIPT = [
  "return await echo<number>(1)",
  "return await echo<\n  number\n>(1)",
  "const m = new Map<string, number[]>([['a', [1]]]); return m.get('a')![0]",
  "const n: number = 1; n",
  "/*!\n  return 2\n*/\nconst n: number = 1; n",
  "const s: string = '\\n  return 2'; 1",
  "const f = (): number => { return 1 }; f()",
  "async (): Promise<number> => 1",
  "async function (): Promise<number> { return 1 }",
  "const id = async <T,>(x: T): Promise<T> => x; return id(<number>1)",
  "enum E { A, B }\nconst enum F { C = 'c' }\nreturn E[E.B] === 'B' && F.C === 'c' ? E.B : 2",
  "abstract class A { abstract f(): number }\nclass B extends A { constructor(private readonly n: number) { super() } override f() { return this.n } }\nreturn new B(1).f()",
  "function f(a: string): string;\nfunction f(a: number): number;\nfunction f(a: unknown) { return a }\nreturn f(1)",
  "declare function echo(x: unknown): Promise<number>;\ndeclare const other: string;\nreturn await echo(1)",
  'import type { A } from "./a";\nimport {\n type B,\n type C } from "b"\nconst a: A = await echo(1); return a',
  "export interface A { n: number }\nexport type B = A;\nexport type { B as C };\nexport enum E { X = 1 }\nreturn E.X",
  'const é: string = "😀"; export const n: number = 1; export default (): number => n',
  "const s: string = String.raw`é\\n`; return s === 'é\\\\n' && /😀/u.source === '😀' ? 1 : 2",
  "const kinds: string[] = [typeof require, typeof process, typeof module]; return new Set(kinds).size",
  '"use strict"; try { (undeclared as any) = 2; return 2 } catch { return 1 }',
  "const s: string = `\n  return 2;\n`; 1",
];

const MARKDOWN = [
  "Here's the program:\n\n```js\nreturn 1\n```\n\nIt returns `1`.",
  "Sure\n```js\nreturn 1\n```",
  "It reads `src/*` and src/*.ts:\n```ts\nreturn 1\n```",
  "First:\n```js\nconst a = 1\n```\nThen:\n```ts\n[a as number][0]\n```",
  "```js\nreturn 1\n```\nOutput:\n```\nOne item\n```\n```json\n{}\n```",
  "1. Run it:\n   ```js\n   return 1\n   ```",
  '```ts title="a.ts"\nreturn 1\n```',
  "````js\n/*\n```\n*/\nreturn 1\n````",
  "~~~js\nreturn 1\n~~~",
  "```js\nreturn 1",
  "return 1\n```",
  "```js\nreturn 1```",
  "```return 1```",
  "```js return 1```",
  "```js\nconst s = `\n`\nreturn s.length\n```",
  "/*\n```js\nreturn 2\n```\n*/\n1",
  "const s = `\n~~~\nreturn 2\n~~~\n`; 1",
  'const s = "```js\\nreturn 2\\n```"; return 1',
];

/** What follows an opening fence, and the rest of the block. */
const CODE_ON_THE_FENCE = [
  "js return 1\n",
  "js const n = await echo(1);\nreturn n\n",
  "ts type N = number\nconst n: N = 1; n\n",
  "JavaScript let n\nn = 1\n",
  "js n = 1\nn\n",
  "js globalThis.n=1\nn\n",
  "js echo(1)\n",
  "js await echo(1)\n",
  "js export default async () => {\n  return 1\n}\n",
  "js for (const n of [1]) {\n  return n\n}\n",
  "js try {\n  return 1\n} finally {}\n",
  "js async function main() {\n  return 1\n}\n",
  "js (async () => {\n  return 1\n})()\n",
  "js const s = `a`\nreturn s.length\n",
  "js /* One,\nnot two. */ 1\n",
  'js "use strict"\nreturn (function () { return this })() ? 2 : 1\n',
  "const n = await echo(1)\nreturn n\n",
  "echo(1)\n",
];

const INFO_STRINGS = [
  'ts title="a (new); b.ts"',
  "js {1,3}",
  "js{1,3-4} showLineNumbers{5}",
  "typescript showLineNumbers",
  "js title=a.js type=module",
  'js { .numbered startFrom="10" }',
  "js:src/a.js",
  "ts [a.ts] twoslash",
  "js index.js",
  "js (first try)",
  "js:src/app/(auth)/page.js",
  "javascript for the sandbox",
  "js for (older) engines",
  "js async",
  "js (async version)",
  "js class example",
  "ts type:module",
  "js(node)",
  "js title = a.js",
  "js filename=src/a.js copy;",
  "js (runs echo() once)",
];

const MAIN_ENDINGS = [
  "",
  "main()",
  "await main();",
  "return main()",
  "return await main()",
  "void main()",
  "main",
  "main().catch(console.error)",
  "main().then((value) => value)",
  "main(); log('started')",
  "await main()\nlog('done')",
  "log('defined')",
  "const result = await main(); result",
  "try { await main() } catch (error) { log(error) }",
  "if (import.meta.main) await main()",
  "(async () => await main())()",
  "export default main",
  "export default main; main()",
  "await main(); export default main",
  "export { main }",
  "function retry() { return main() }",
  "const retry = () => main()\nfunction again() { return retry() ?? again() }",
  "function retry() { return main() }\nretry()",
  "function retry() { return main() }\nconst jobs = { retry }; await jobs.retry()",
  "function retry() { return main() }\nif (true) retry(); else { const retry = 2 }",
  "function retry() { return main() }\neval('retry()')",
  "function other() { const main = 2; return main }",
];

describe.each(backends)("%s", (backend) => {
  const tool = sandboxes(backend)();

  test.each([...COMMON, ...JAVASCRIPT, ...TYPESCRIPT, ...MARKDOWN])("%j gives 1", async (code) => {
    expect(await resultOf(tool, code)).toBe(1);
  });

  test.each(["js", "ts", "JavaScript", ""])("a fence tagged %j, also with CRLF and a BOM", async (tag) => {
    for (const code of COMMON) {
      const fenced = `\`\`\`${tag}\n${code}\n\`\`\`\n`;
      for (const text of [fenced, `\ufeff${fenced.replaceAll("\n", "\r\n")}`]) {
        expect([text, await resultOf(tool, text)]).toEqual([text, 1]);
      }
    }
  });

  test.each(CODE_ON_THE_FENCE)("code on the opening fence's line runs: %j", async (block) => {
    expect(await resultOf(tool, `\`\`\`${block}\`\`\``)).toBe(1);
  });

  test.each(INFO_STRINGS)("the info string %j is ignored", async (info) => {
    expect(await resultOf(tool, `\`\`\`${info}\nreturn 1\n\`\`\``)).toBe(1);
  });

  test.each(MAIN_ENDINGS)("main runs once, followed by %j", async (ending) => {
    for (const main of [
      "async function main() { return await echo(1) }",
      "export async function main(): Promise<number> { return await echo(1) }",
      "const main = async (again = false) => (again ? main() : echo(1));",
    ]) {
      const { result, error, toolCalls } = await tool.run(`${main}\n${ending}`);
      expect({ main, result, error, calls: toolCalls.length }).toEqual({ main, result: 1, calls: 1 });
    }
  });

  test.each([
    "async () => { PAD return echo(1) }",
    "(async () => { const s: string = '} {'; PAD return echo(1) })()",
    "async function main() { PAD return echo(1) }",
    "async function main() { return echo(1) }\nasync function start() { PAD return main() }\nstart()",
    "async function main() { return echo(1) }\nfunction branch() { PAD return 'main' }",
    "async function main() { PAD return echo(1).catch(retry) }\nconst retry = () => main()",
    "const main = () => echo(1), retry = () => main()\nasync function start() { PAD return retry() }\nstart()",
    "const one = () => echo(1)\nasync function run() { PAD return one() }",
    "try { PAD await echo(1) } finally {}",
    "if (true) { PAD if (false) return 2; return echo(1) } 2",
    "const s = '{ PAD }'; echo(1)",
  ])("%j gives 1 from one call, with a long body", async (form) => {
    const { result, toolCalls } = await tool.run(form.replace("PAD", "void [];".repeat(40)));
    expect([result, toolCalls.length]).toEqual([1, 1]);
  });

  test("a program nested too deeply is a syntax error", async () => {
    const { error } = await tool.run(`${"(".repeat(100_000)}1${")".repeat(100_000)}`);
    expect(error.kind).toBe("syntax");
  });

  test("main().then(console.log) logs the value", async () => {
    const run = await tool.run("async function main() { return echo(1) }\nmain().then(console.log)");
    expect([run.ok, run.log, run.toolCalls.length]).toEqual([true, ["1"], 1]);
  });

  test.each([
    ["{ a: 1, b: 2 }", { a: 1, b: 2 }],
    ["{ a: 1 }", { a: 1 }],
    ["{}", {}],
    ['{\n  "a": [\n{ b: await echo(1) }],\n};', { a: [{ b: 1 }] }],
    ["const a = 1, b = 2; { a, b }", { a: 1, b: 2 }],
    ["const a: number = 1;\n{ a }", { a: 1 }],
    ["const b: number = 2;\n{ a: { c: 1, b } }", { a: { c: 1, b: 2 } }],
    ["const a = 1\n{ a, b: a as number } // both", { a: 1, b: 1 }],
    ["{ const a = 1; [a] }", [1]],
  ])("%j ends in a value", async (code, value) => {
    expect(await resultOf(tool, code)).toEqual(value);
  });

  test.each([
    "await echo(1); async function cleanUp() { await echo(2) }",
    "const rows = await echo(1); const cleanUp = () => echo(2)",
    "async function main() { await echo(2) }\nreturn echo(1)",
  ])("%j leaves its unused function alone", async (code) => {
    expect((await tool.run(code)).toolCalls.map(({ args }) => args)).toEqual([[1]]);
  });

  test.each(["const box = {}; box.rows = await echo(1)", "if (false) return 2; 1"])(
    "%j has no result",
    async (code) => {
      expect(await resultOf(tool, code)).toBeUndefined();
    },
  );

  test("an unescaped fence in a program's template does not run", async () => {
    const run = await tool.run("const body = `Try this:\n```js\nawait echo('inner')\n```\n`;\nreturn body");
    expect([run.ok, run.toolCalls]).toEqual([false, []]);
  });

  test.each([
    "Here is the code: ```js\nreturn 1\n```",
    "> Here it is: ```js\nreturn 1\n```",
    "I call echo() first:\n```js\nconst a = await echo(1)\n```\nThen: ```js\nreturn a\n```",
    "```js\nreturn 1\n```\n> Or:\n> ```js\n> return 2\n> ```",
    "```js\n// ends with ```\nconst n = 1\n// starts with ```js\nreturn n\n```",
    "Here it is. ```js \nreturn 1```\nThat returns one.",
    "Here: ```js\r\nreturn 1\r\n```\r\n",
    "```js\nconst a = await echo(1)\n```\nThen run: ```js\nreturn a\n```",
    "Here is the code: ```\r\nreturn 1\r\n```",
    "```js\nreturn 1\n```That returns 1.",
    "Here`s the code:\n```js\nreturn 1\n```",
    "src/*.ts is what I list:\n```js\nreturn 1\n```",
    "Do this first. ```js\nconst a = 1\n```And then this: ```ts\nreturn a as number\n```",
  ])("the untidy Markdown %j gives 1", async (code) => {
    expect(await resultOf(tool, code)).toBe(1);
  });

  test.each([
    "async function main(id) { return echo(id) }\nasync function run() { return main(1) }",
    "const id = await echo(1), main = (id) => id, run = () => main(id), unused = (a) => a",
    "const main = (unused) => 1, retry = () => main() + 1",
    "const main = ([id]) => id, run = () => main([1])",
    "const main = (tools, id) => tools.echo(id), run = () => main(globalThis, 1)",
    "const main = (id = 1) => id, test = () => main(2)",
    "const main = ({ echo }) => echo(1), test = () => main({ echo: () => 2 })",
    "const main = (tries = 0) => (tries ? 1 : retry(tries))\nconst retry = (tries) => main(tries + 1)",
  ])("main gets the arguments that its caller passes: %j", async (code) => {
    expect(await resultOf(tool, code)).toBe(1);
  });

  test.each([
    ["async () => { return echo(1) };\n", 1],
    ["async () => { return 2 } // }", 2],
    ["async () => { return 0 }\nasync () => { return 3 }", 3],
    ["async () => { const n: number = 4; return n }", 4],
    ["(async () => { return echo(5) })();", 5],
    ["(async () => { return 0 })(); (async () => { return 6 })()", 6],
    ["(async () => { return 7 })", 7],
    ["async function main() { return echo(8) };\nawait main();", 8],
    ["async function main() { return nine() }\nfunction nine() { return 9 }\nmain()", 9],
    ["async function main() { return 0 }\nfor (const _ of []) {}\nmain().then(() => 10)", 10],
  ])("a wrapper gives its result, whatever follows it: %j", async (code, result) => {
    expect(await resultOf(tool, code)).toBe(result);
  });

  test("a lone function runs beside a constant that builtins work out, and not beside a tool's", async () => {
    const lone = "\nasync function run() { return 1 }";
    expect(await resultOf(tool, `const since = new Date(Date.now() - 1).toISOString()${lone}`)).toBe(1);
    expect(await resultOf(tool, `const A = { a: 1 }, KEYS = Object.keys(A)${lone}`)).toBe(1);
    for (const work of [
      "JSON.stringify(echo(1))",
      "Object.keys([1]).map((n) => echo(n))",
      "Object.keys([1]).map(echo)",
    ])
      expect(await resultOf(tool, `const done = ${work}${lone}`)).toBeUndefined();
  });

  test("untidy Markdown keeps its lines", async () => {
    const { error } = await tool.run("Here is the code: ```js\nlet a\nlet a\n```Done now.");
    expect([error.kind, error.line]).toEqual(["syntax", 3]);
  });

  test.each([
    "return `Try this:\n```js\nawait echo(2)\n```\n`",
    "await echo(`Try this: ```js\nawait echo(2)\n```\nand th",
    "/* Not this:\n```js\nawait echo(2)\n```\n*/\nreturn (",
    "```js\nawait echo(2)\n```js\nreturn (\n```",
  ])("the broken program %j is not taken for untidy Markdown", async (code) => {
    const { error, toolCalls } = await tool.run(code);
    expect([error?.kind, toolCalls]).toEqual(["syntax", []]);
  });

  test("a program may have 200 exports, and no more", async () => {
    const program = (count) => Array.from({ length: count }, (_, i) => `export let a${i};`).join("\n");
    expect((await tool.run(program(200))).ok).toBe(true);
    expect((await tool.run(program(201))).error.message).toContain("leave them out");
  });
});
