import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { Sketcher } from "../../src/display/sketch";
import { openApiTools } from "../../src/sources/openapi";
import { errorsOf } from "../../src/tools/input/ajv";
import { accepts } from "../../src/tools/input/validator";
import { readSchema } from "../../src/tools/schema/read";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";
import { refusalOf, toolOf } from "./support";

describe.each(backends)("arguments that are larger than their text, on %s", (backend) => {
  const make = sandboxes(backend);
  const handler = () => 1;
  const requestBody = { content: { "application/json": {} } };
  const tools = {
    any: plain(handler),
    typeBox: toolOf(Type.Array(Type.Array(Type.Array(Type.Number()))), { handler }),
    api: openApiTools(
      { openapi: "3.1.0", paths: { "/a": { post: { operationId: "a", requestBody } } } },
      { baseUrl: "http://127.0.0.1", fetch: async () => Response.json(1) },
    ).a,
    byId: toolOf(z.object({ id: z.number() }), { handler }),
    unique: toolOf(Type.Array(Type.Unknown(), { uniqueItems: true }), { handler }),
    zod: toolOf(z.array(z.array(z.array(z.number()))), { handler }),
  };
  const tool = make({ tools });
  const cube = "Array(1000).fill(Array(1000).fill(Array(1000).fill(0)))";

  test.each([
    ["holes", (n) => `return any([Array(50), new Set([Array(${n - 50})])])`],
    ["repeats", (n) => `const row = Array(${n}).fill(0); return zod([[row, row]])`],
  ])("%s pass up to the limit, and no further", async (_, program) => {
    const narrow = make({ tools, limits: { maxValueChars: 1600 } });
    const { error } = await narrow.run(program(101));
    expect(error).toMatchObject({ kind: "limit", message: expect.stringContaining("limit of 1600 ") });
    expect(await kindOf(narrow, program(100))).toBe("ok");
  });

  test("many calls add up", async () => {
    const { error, toolCalls } = await tool.run("for (;;) await any(Array(1e6))");
    expect([error.message, toolCalls.length]).toEqual([expect.stringContaining("add up"), 5]);
  });

  test.each([
    ["any(Array(4e9))", "has holes"],
    ["typeBox(Array(4e9))", "has holes"],
    [`zod(${cube})`, "many times"],
    ["zod(Array(1000).fill([['x'.repeat(1e6)]]))", "many times"],
    ["((all) => zod(all.fill(all)))(Array(1000))", "many times"],
    [`api({ body: ${cube} })`, "many times"],
    ["api({ body: Array(2000).fill({ ['k'.repeat(1e5)]: 1 }) })", "many times"],
    [
      "((bytes) => api({ body: Array.from({ length: 2000 }, () => new Uint8Array(bytes)) }))(new ArrayBuffer(1e5))",
      "many times",
    ],
  ])("%s is refused", async (call, reason) => {
    const { name, message } = await resultOf(tool, `return ${call}.catch((error) => error)`);
    expect([name, message]).toEqual(["LimitError", expect.stringContaining(reason)]);
  });

  test("an approver is not asked about them, and a call that needs no approval runs", async () => {
    const asked = [];
    const guarded = make({
      tools: { save: plain(handler, { needsApproval: ([mode]) => mode === "ask" }) },
      approve: ({ input }) => asked.push(input) > 0,
    });
    expect((await guarded.run(`await save("ask", ${cube})`)).error.message).toContain("many times");
    expect(await resultOf(guarded, `return [save("go", ${cube}), save("ask", Array(2).fill([0]))]`)).toEqual([
      1, 1,
    ]);
    expect(asked).toEqual([["ask", [[0], [0]]]]);
  });

  test("shared parts are free where each is checked once, or not at all", async () => {
    const code = `const people = Array.from({ length: 200 }, (_, id) => ({ id }));
      for (const person of people) person.friends = people.slice(0, 50);
      return [any(${cube}), typeBox(${cube}), unique([${cube}, 1]), byId(people[0])]`;
    expect(await resultOf(tool, code)).toEqual([1, 1, 1, 1]);
  });
});

test.each([
  [
    { a: 1, b: [2] },
    { b: [2], a: 1, c: undefined },
    { a: 1, b: ["2"] },
  ],
  [new Date(1), new Date(1), new Date(2)],
  [Uint8Array.of(1), Uint8Array.of(0, 1).subarray(1), Uint8Array.of(2)],
  [new Map([[1, /a/]]), new Map([[1, /a/]]), new Map([[1, /b/]])],
  [1n, 1n, 1],
  [[[]], [[]], ["#0"]],
])("uniqueItems goes by value: %p", (one, same, other) => {
  const tool = toolOf({ type: "array", uniqueItems: true });
  expect(tool.parse([one, other])).toEqual([one, other]);
  expect(refusalOf(tool, [one, same])).toContain("unique");
});

test("uniqueItems takes items that refer back to their list", () => {
  const children = [1, 2].map((id) => ({ id }));
  for (const child of children) child.siblings = children;
  expect(toolOf({ type: "array", uniqueItems: true }).parse(children)).toBe(children);
});

test.each([{ type: "string" }, { enum: ["a"] }, { type: "object", required: ["a"] }])(
  "a long list of bad items is not explained item by item: %j",
  (items) => {
    const schema = { type: "array", items };
    const list = Array(50_000).fill(0);
    expect(errorsOf(readSchema(schema), list, accepts).length).toBeLessThan(2000);
    expect(refusalOf(toolOf(schema), list)).toContain("input[7]: expected");
  },
);

const sizeOf = ({ parts }) => parts.reduce((sum, { value }) => sum + sizeOf(value), 1);

test("showing many short lists reads a bounded share of them", () => {
  const tiles = Array.from({ length: 110 }, () => Array.from({ length: 110 }, () => new Uint8Array(192)));
  expect(sizeOf(new Sketcher(24_000).sketch(tiles))).toBeLessThan(450_000);
});

test("showing many views of one buffer reads a bounded share of them", () => {
  const bytes = new ArrayBuffer(20_000);
  const views = Array.from({ length: 100 }, () => new Uint8Array(bytes));
  const sketch = new Sketcher(24_000).sketch({ views, after: Array(150).fill(1) });
  expect(sizeOf(sketch)).toBeLessThan(250_000);
  expect(sketch.parts[1].value.json).toBe(JSON.stringify(Array(150).fill(1)));
});

test("a match far into a list still counts for contains", () => {
  const list = [...Array(5000).fill(0), "a"];
  expect(toolOf({ type: "array", contains: { type: "string" } }).parse(list)).toEqual(list);
});
