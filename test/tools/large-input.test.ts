import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { errorsOf } from "../../src/tools/input/ajv";
import { accepts } from "../../src/tools/input/validator";
import { readSchema } from "../../src/tools/schema/read";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";
import { refusalOf, toolOf } from "./support";

describe.each(backends)("arguments that are larger than their text, on %s", (backend) => {
  const make = sandboxes(backend);
  const handler = () => 1;
  const tools = {
    any: plain(handler),
    typeBox: toolOf(Type.Array(Type.Array(Type.Array(Type.Number()))), { handler }),
    unique: toolOf(Type.Array(Type.String(), { uniqueItems: true }), { handler }),
    zod: toolOf(z.array(z.array(z.array(z.number()))), { handler }),
  };
  const tool = make({ tools });
  const narrow = make({ tools, limits: { maxValueChars: 800 } });
  const cube = "Array(1000).fill(Array(1000).fill(Array(1000).fill(0)))";

  test.each([
    ["holes", (n) => `return any([Array(50), new Set([Array(${n - 50})])])`],
    ["repeats", (n) => `const row = Array(${n}).fill(0); return zod([[row, row]])`],
  ])("%s pass up to the limit, and no further", async (_, program) => {
    const { error } = await narrow.run(program(101));
    expect(error).toMatchObject({ kind: "limit", message: expect.stringContaining("limit of 100 ") });
    expect(await kindOf(narrow, program(100))).toBe("ok");
  });

  test.each([
    ["any(Array(4e9))", "holes in arrays"],
    ["typeBox(Array(4e9))", "holes in arrays"],
    [`unique(${cube})`, "more than once"],
    [`zod(${cube})`, "more than once"],
    ["zod(Array(1000).fill([['x'.repeat(1e6)]]))", "more than once"],
    ["((all) => zod(all.fill(all)))(Array(1000))", "more than once"],
  ])("%s is refused", async (call, reason) => {
    const { name, message } = await resultOf(tool, `return ${call}.catch((error) => error)`);
    expect([name, message]).toEqual(["LimitError", expect.stringContaining(reason)]);
  });

  test("shared parts are free where each is checked once, and a small cycle is anywhere", async () => {
    expect(await resultOf(tool, `return [any(${cube}), typeBox(${cube})]`)).toEqual([1, 1]);
    const loose = make({ tools: { zod: toolOf(z.object({ id: z.number() }), { handler }) } });
    const code = "const root = { id: 1 }; root.children = [{ root }, { root }]; return zod(root)";
    expect(await resultOf(loose, code)).toBe(1);
  });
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

test("a match far into a list still counts for contains", () => {
  const list = [...Array(5000).fill(0), "a"];
  expect(toolOf({ type: "array", contains: { type: "string" } }).parse(list)).toEqual(list);
});
