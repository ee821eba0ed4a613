import { describe, expect, test } from "bun:test";
import { defineTool } from "../../src";
import { backends } from "../support/backends";
import { basicTools, plain, sandboxes } from "../support/sandbox";

const tools = {
  search_products: plain(() => ({ items: [{ id: "secret-id", price: 1234 }], next: null })),
  github: {
    create_issue: plain(() => ({ number: 5678 })),
    list_issues: plain(() => []),
  },
  jobs: { broken: basicTools.fail },
  buggy: plain((value) => value.missing.field),
};

/** An engine records no position for these. Each follows PRELUDE, and is followed by more code. */
const UNPLACED_FAULTS = [
  "const { a } = none",
  "const { a: { b } } = empty",
  "let a; ({ a } = none)",
  "for (const { a } of [none]) {}",
  "const a = [...empty]",
  "const a = [...none]",
];
const PRELUDE = "const none = await echo(null), empty = await echo({})\n\n";

/** In each, the line at fault is the one that says HERE. */
const RUNTIME_FAULTS = [
  "class ApiError extends Error {\n  constructor(reply) {\n    super('no')\n    this.code = reply.body.code // HERE\n  }\n}\nthrow new ApiError({})",
  "class ApiError extends Error {\n  constructor() { super('no') }\n}\nclass Gone extends ApiError {\n  constructor() { super() }\n}\nthrow new Gone() // HERE",
  "const a = {};\n\nreturn a.b.c // HERE",
  "const a = {};\n\na.b.c // HERE",
  "async function main() {\n  await echo(1);\n  throw new Error('x'); // HERE\n}",
  "await echo(1);\nawait fail(); // HERE\nreturn 1",
  "'use strict';\nundeclared = 1 // HERE",
  "Some prose.\n\n```js\nconst a = 1;\n```\nMore.\n```js\nnope() // HERE\n```",
  "interface A {\n  a: 1;\n}\n\n\nconst a: any = {};\n// a.b.c\nreturn a.b.c // HERE",
  "type A = 1;\nreturn [1]\n  .map((x: A) => x)\n  .nope(1) // HERE\n  .nope(2)",
  "const f = (a: any) => a.b.c;\nconst g = (a: any) =>\n  a.b.c; // HERE\nf({ b: 1 });\ng({})",
  "const s: string = 'a\\nb\\nc'; const t = `\n`;\nawait fail(); // HERE",
  "enum E {\n A,\n B }\nclass C { constructor(private a: any) {}\n f() { return this.a.b.c } } // HERE\nnew C({}).f()",
  "import type {\n A\n} from 'a';\nexport default async (): Promise<A> => {\n  throw new Error('x') // HERE\n}",
  "```ts\ntype A = 1\n\nreturn 1n + 1 // HERE\n```",
  "const a = 1 as number;\nreturn {\n  a,\n  b: await echo(1),\n  c: await fail(), // HERE\n}",
  "await echo(1)\nawait jobs.broken() // HERE\nreturn 1",
  "if (0) fail()\nawait fail() // HERE\nif (0) fail()\nreturn 1",
  "const alias = fail\nawait alias() // HERE\nreturn 1",
  "const f = () =>\n  fail() // HERE\nreturn f()",
  "const a: number = 1\nfail() // HERE\nreturn a",
  "// fail\nconst a: number = 1\nawait fail() // HERE\nreturn a",
  "const a = 1\nreturn echo(() => a) // HERE",
  "'use strict'\nreturn JSON.parse('{') // HERE",
  "const tags = [1], m = new Map()\nfor (const y of m.get('a')) { // HERE\n  for (const x of tags) {}\n}",
  "'use strict'\nconst s = 'abc'\ns[0] = 'x' // HERE\nconst pad = (s = '') => s\nreturn s",
  "'use strict'\nconst o = Object.freeze({ a: 1 })\no.a = 2 // HERE\nconst n = 0\nconst f = ({ n = 0 }) => n",
  "const a = [...(await echo(null))] // HERE\nreturn [...a]",
  "const { a }: any = await echo(null) // HERE\nconst { b } = a\nreturn b",
  "const [{ a }, c] = await echo([null]) // HERE\nconst { b } = a\nreturn b",
  "const r = await echo(null)\nconst f = () => log(1)\nconst { a } = r // HERE\nreturn a",
  "const f = ({ a }) => a // HERE\nconst { b } = {}\nreturn f()",
  ...["", "type A = 1\n\n"].flatMap((types) =>
    UNPLACED_FAULTS.map((fault) => `${types}${PRELUDE}${fault} // HERE\nreturn echo({})`),
  ),
];

const SYNTAX_FAULTS = [
  "const a = {\n  b: 1\n  c: 2, // HERE\n};\nreturn a",
  "const é: string = '😀😀😀😀';\nconst b: = 2; // HERE\nreturn b",
  "Prose.\n```ts\nlet a;\nlet a; // HERE\n```",
  "function f() {\n  await echo(1) // HERE\n}\nreturn f()",
  "if (1) {\n  return 1 // HERE\n\n",
  "const a = 1\n\n\nconst pattern = /(/ // HERE\nreturn a",
  "type A = 1\n\nreturn /(/.test('a') // HERE",
  "await echo(1)\nbreak // HERE",
  "class A {}\n@logged class B {} // HERE",
];

describe.each(backends)("%s", (backend) => {
  const make = sandboxes(backend);
  const tool = make({ tools });
  const replyTo = async (code, to = tool) => JSON.parse(await to.handler({ code }));

  describe.each([
    ["thrown", RUNTIME_FAULTS],
    ["syntax", SYNTAX_FAULTS],
  ])("a %s error gives and quotes the model's line", (kind, programs) => {
    test.each(programs)("%j", async (program) => {
      const lines = program.split("\n");
      const at = lines.findIndex((line) => line.includes("HERE"));
      for (const code of [program, `\ufeff${lines.join("\r\n")}`]) {
        const { error } = await replyTo(code);
        expect([error.kind, error.line]).toEqual([kind, at + 1]);
        expect(error.source ?? error.message).toEndWith(lines[at].trim());
      }
    });
  });

  test.each([
    ["if (true) {\n  log(1);\n}}\n\nconst b = 2;\nreturn b", 3],
    ["const a: string = '}'\n} // }\n\nreturn a", 2],
    ["```js\nlog(1)\n};\nreturn 1\n```", 3],
    ["return 1\n}\n\n", 2],
  ])("%j has an unmatched brace on line %d", async (code, line) => {
    const { error } = await replyTo(code);
    expect(error).toMatchObject({ kind: "syntax", line, message: expect.stringContaining("Unmatched `}`") });
  });

  test.each(["const a = [{}\n{}]", "log(1) // }\nconst a = [1 2]", "const a = ['}', /}/ 2]"])(
    "%j lacks a bracket, and has no unmatched brace",
    async (code) => {
      expect((await replyTo(code)).error.message).toStartWith('Expected "]"');
    },
  );

  test("a statement of two lines is not mistaken for the next", async () => {
    const { error } = await replyTo("const { a } =\n  await echo(null)\nconst { b } = a\nreturn b");
    expect(error.line).toBeLessThan(3);
  });

  test.each([
    ["const r = await echo({})\nconst n = r.data.items\nfor (const x of n) {}", "r.data.items"],
    ["const find = () => {}, xs = []\nfor (const y of find()) {\n  for (const x of xs) {}\n}", "find()"],
  ])("a later loop in %j changes neither the line nor the message", async (code, piece) => {
    const { error } = await replyTo(code);
    expect(error.line).toBe(2);
    expect(error.message.split("\n")[0]).toEndWith(`${piece}')`);
  });

  test("a TypeScript program does not move the lines of the next", async () => {
    await tool.run("type A = 1\n\n\nreturn 1");
    expect((await tool.run("\nreturn nope")).error.line).toBe(2);
    expect((await tool.run("\nnope")).error.line).toBe(2);
  });

  test.each(["", "const a: number = 1;"])(
    "a thrown value that is no error is the message, after %j",
    async (start) => {
      expect((await tool.run(`${start} throw "oops"`)).error.message).toBe("oops");
      expect((await tool.run(`${start} throw 42`)).error.message).toBe("42");
    },
  );

  test("a long name full of `return` does not use up the run's time", async () => {
    expect((await tool.run(`const a${"$return".repeat(30_000)} = 2; return 1`)).result).toBe(1);
  });

  test("a timer's id is not taken for the result", async () => {
    expect((await replyTo("setTimeout(() => log(1), 5)")).note).toContain("returned nothing");
  });

  test("a program with a syntax error calls nothing", async () => {
    for (const code of [
      "await echo(1); return (",
      "await echo(1) }, async function () { return 1",
      "echo(1) }); (function () {",
    ]) {
      const { error, toolCalls } = await tool.run(code);
      expect([code, error?.kind, toolCalls]).toEqual([code, "syntax", []]);
    }
  });

  test.each([
    "try { await serach_products() } catch (error) { return { error: error.message } }",
    "const main = async () => serach_products()\nmain().catch(console.error)",
  ])("a mistake that the program catches still gets its advice: %j", async (code) => {
    const reply = JSON.parse(await tool.handler({ code: `await github.create_issue()\n${code}` }));
    expect(reply).toMatchObject({ ok: true, calls: [{ name: "github.create_issue" }] });
    expect(reply.note).toContain("Did you mean search_products?");
  });

  test("a wrong guess that gives undefined is answered with shapes, and a success is not", async () => {
    const replyTo = async (code) => JSON.parse(await tool.handler({ code }));
    const { calls, note } = await replyTo("return (await github.create_issue()).id");
    expect([calls[0].returned, note]).toEqual([
      "{ number: number }",
      expect.stringMatching(/undefined.*do not repeat/),
    ]);
    expect(await replyTo("return (await github.create_issue()).number")).toEqual({ ok: true, result: 5678 });
    expect(await replyTo("log(await github.create_issue())")).not.toHaveProperty("calls");
  });

  test("a wrapped error gives its cause, once", async () => {
    const wrapped = (text) =>
      tool.run(`try { JSON.parse("") } catch (cause) { throw new Error(${text}, { cause }) }`);
    expect((await wrapped('"No"')).error.message).toMatch(/^No \(caused by: JSON Parse error.*\)/);
    expect((await wrapped("cause.message")).error.message).not.toContain("caused by");
  });

  test.each([
    ['serach_products("x")', "Did you mean search_products?"],
    ['const r: unknown = await searchProducts<string>("x"); return r', "Did you mean search_products?"],
    ['return tools.search_products("x")', 'call them without "tools."'],
    ["return create_issue({})", "Did you mean github.create_issue?"],
    ["return github.createIssue({})", "Did you mean github.create_issue?"],
    ["const { list_issue } = github; return list_issue()", "Did you mean github.list_issues?"],
    ["const { create_issue, list_issue: list } = github\nreturn list()", "Did you mean github.list_issues?"],
    ["const gh = github; return gh.list_issue()", "Did you mean github.list_issues?"],
    ["return jobs.all.list_issues()", "jobs holds these tools"],
    ["return github.issues.list()", "Did you mean github.list_issues?"],
    ["return githbu.list_issues({})", "Did you mean github.list_issues?"],
    ["return github.zzz({})", "github holds these tools: github.create_issue, github.list_issues."],
    ["return zzz()", "The tools are: "],
    ["const r = search_products('x'); return r.items.length", "(await search_products(…))"],
    ["const { total, items } = search_products('x'); return items.length", "(await search_products(…))"],
    ["const r = await search_products(String(1)).items; return r.length", "(await search_products(…))"],
    [
      "async function f() { const { r } = await echo({}) }\nconst r = search_products('x'); return r.items.length",
      "(await search_products(…))",
    ],
    ["return Temporal.Now.instant()", "Use Date and Intl."],
    ["return await github.list_issues().map((x) => x)", "(await github.list_issues(…))"],
    ["for (const x of await search_products('x')) log(x)", "not iterable"],
    ["const [a] = await search_products('x')", "not iterable"],
    ["for await (const x of search_products('x')) log(x)", "not iterable"],
    ["const echo = await echo(1); return echo", "own `echo` hides the tool"],
    ["const { github } = await github.list_issues()", "own `github` hides the tool"],
    ["return JSON.parse(await search_products('x'))", "needs no JSON.parse"],
    ["return new Map().entries()", "[...value]"],
    ["const x = await echo(1)\n(async () => x)()", "end that one with `;`"],
    ["const { echo } = tools", "Tools are globals"],
    ["return rows.length", "variables do not last between runs"],
    ["await delay(5)", "setTimeout"],
    ["print(1)", "Use log"],
    ["const stop = new AbortController()", "Promise.race"],
    ["rows = await echo([])\nfor row in rows:\n  print(row)", "not Python"],
    ["# Count them\nreturn 1", "not Python"],
    ["const a = 1;\\nreturn a;", "escaped twice"],
    ["const a = 1; a = 2", "`let`"],
    ["```python\nprint(1)\n```", "not python"],
  ])("%j is told %j", async (code, advice) => {
    expect((await replyTo(code)).error.message).toContain(advice);
  });

  test.each([
    [
      Object.defineProperty({}, "author", { enumerable: true, get: basicTools.fail.handler }),
      /^save ran, .*boom$/,
    ],
    [[1].values(), /^save ran, (?!.*Spread)/],
  ])("a result that cannot be copied is not taken for a failed call: %#", async (result, message) => {
    const { error } = await replyTo("return save()", make({ tools: { save: plain(() => result) } }));
    expect(error.message).toMatch(message);
  });

  test("a note tells of a failed call that was never awaited, and of no other", async () => {
    const code = "try { const a = fail(), b = fail(); await a; await b } catch {} return 1";
    expect((await replyTo(code)).note).toContain("never awaited");
    expect((await replyTo("await fail()")).note).not.toContain("never awaited");
  });

  test.each([
    ["return search_products('x').items", true],
    ["const page = search_products('x');\nreturn page?.items;", true],
    ["return await search_products('x').items", true],
    ["const page = await search_products('x'); return page.rows", false],
    ["let page = search_products('x'); page = await page; return page.rows", false],
  ])("whether a note on %j tells of a missing await: %p", async (code, isTold) => {
    expect((await replyTo(code)).note.includes("returns a promise")).toBe(isTold);
  });

  test("a note tells of a dropped timer, where calls may have waited for it", async () => {
    expect((await replyTo("setTimeout(() => echo(1), 1000); return 1")).note).toContain("timer");
    expect(await replyTo("clearTimeout(setTimeout(() => echo(1), 1000)); return 1")).toEqual({
      ok: true,
      result: 1,
    });
    expect(await replyTo("setTimeout(() => {}, 1000); return 1")).toEqual({ ok: true, result: 1 });
  });

  test.each([
    'import fs from "node:fs"',
    'import "node:fs"; return 1',
    'import { type A, readFile } from "node:fs"; return 1',
    'import { f } from "./f.ts" with { type: "macro" }; return f()',
    'import fs = require("fs")',
    'export * from "node:fs"',
    'return await import("node:fs")',
    'const fs: unknown = await import("node:fs")',
  ])("%j is told that there are no modules", async (code) => {
    const { error } = await replyTo(code);
    expect(error.message).toContain("no modules here; use the tools");
    expect(error.line).toBe(1);
  });

  test.each([
    ["const rows = []; return rowz.length", /^[^.]*\nLine 1/],
    ["{ const rows = [] } return rows.length", /^[^.]*\nLine 1/],
    ["const a = await echo(b), b = 1", /^Cannot access [^.]*\.$/],
    ["const gh = github.list_issues(); return gh.list_issue()", /^(?!.*Did you mean)/],
    ["const g = github; return [{}].map((g) => g.trim())", /undefined\)\nLine 1/],
    ["const { list_issues } = github; return list_issues().sort()", /^(?!.*Did you mean)/],
    ["throw new Error('mine')", /^mine$/],
    ["return buggy({})", /^[^\n]*missing.field'\)$/],
    ["const r = await search_products('x'); return r.rows.length", /length'\)\nLine 1/],
  ])("%j gets no advice", async (code, message) => {
    expect((await replyTo(code)).error.message).toMatch(message);
  });

  test("a failure lists the calls that ran, with shapes and no values", async () => {
    const text = await tool.handler({
      code: "await github.create_issue({ t: 'secret' + 1 }); await search_products(); await search_products();\nawait fail()",
    });
    expect(JSON.parse(text).calls).toEqual([
      { name: "github.create_issue", ok: true, returned: "{ number: number }" },
      {
        name: "search_products",
        ok: true,
        times: 2,
        returned: "{ items: { id: string, price: number }[], next: null }",
      },
      { name: "fail", ok: false, error: "boom" },
    ]);
    expect(text).not.toMatch(/secret|1234|5678/);
  });

  test("calls are said to be already made only if a handler ran", async () => {
    const parameters = { type: "object", properties: { n: { type: "number" } } };
    const pay = defineTool({ description: "Pay.", parameters, handler: () => 1 });
    const guarded = make({
      tools: { pay, wipe: plain(() => 1, { needsApproval: true }) },
      approve: () => false,
    });
    for (const code of ["await pay({ n: '5' })", "await wipe()"]) {
      const { calls, note } = await replyTo(code, guarded);
      expect([calls.length, note]).toEqual([1, undefined]);
    }
    for (const code of ["await echo(1); await pay({ n: '5' })", "await fail()"]) {
      expect((await replyTo(code, guarded)).note).toContain("already made");
    }
  });

  test("one write among many tools is still named", async () => {
    const readers = Object.fromEntries(
      Array.from({ length: 60 }, (_, i) => [`read${i}`, plain(() => ({ a: 1 }))]),
    );
    const code = `${Object.keys(readers)
      .map((name) => `await ${name}(); await ${name}();`)
      .join("")} await echo(1); throw 1`;
    const { calls } = await replyTo(code, make({ tools: readers }));
    expect(calls).toContainEqual({ name: "echo", ok: true, returned: "number" });
    for (const name of Object.keys(readers)) expect(JSON.stringify(calls)).toContain(name);
  });

  test("a timeout says which calls were still waiting", async () => {
    const { error, calls } = await replyTo("await echo(1); await hang()", make({ timeout: 1500 }));
    expect([error.kind, error.message]).toEqual(["timeout", expect.stringContaining("waiting for: hang")]);
    expect(calls[1]).toEqual({ name: "hang", ok: false, error: expect.stringContaining("Unknown outcome") });
  });
});
