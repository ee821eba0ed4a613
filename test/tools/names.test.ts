import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { catalogOf } from "../../src/tools/catalog";
import { plain } from "../support/sandbox";
import { compile } from "./compiler";
import { declare, toolOf } from "./support";

const tool = plain(() => 1);
const toolsNamed = (keys, each = tool) => Object.fromEntries(keys.map((key) => [key, each]));
const calleesOf = (tools) => Object.fromEntries(catalogOf(tools).map(({ name, callee }) => [name, callee]));

test.each([
  ["get-sum", "get_sum"],
  ["a.b c", "a_b_c"],
  ["2fa", "_2fa"],
  ["查询", "查询"],
  ["a\u30fbb\uff65c", "a_b_c"],
  ["", "_"],
  ["delete", "delete_"],
  ["JSON", "JSON_"],
  ["log", "log_"],
  ["__proto__", "__proto___"],
])("%p is called as %s", (key, callee) => {
  expect(catalogOf(toolsNamed([key]))).toMatchObject([{ name: key, callee }]);
});

test("a usable name is never given away", () => {
  expect(calleesOf(toolsNamed(["get-user", "get_user", "get_user_2"]))).toEqual({
    "get-user": "get_user_3",
    get_user: "get_user",
    get_user_2: "get_user_2",
  });
});

test("a namespace may have members named like keywords, or like the fields of a tool", () => {
  const callees = calleesOf({ "my-db": toolsNamed(["delete", "handler", "description"]) });
  expect(Object.values(callees)).toEqual(["my_db.delete", "my_db.handler", "my_db.description"]);
});

test("a dotted tool and a member of a namespace have different names", () => {
  expect(calleesOf({ "a.b": tool, a: { b: tool } })).toEqual({ "a.b": "a_b", 'a["b"]': "a.b" });
});

test("any names get distinct identifiers that compile, whatever their order", async () => {
  const part = fc.constantFrom(
    "a",
    "_",
    "-",
    "2",
    ".",
    " ",
    "é",
    "😀",
    "\n",
    '"',
    "new",
    "await",
    "Map",
    "__proto__",
  );
  const names = fc.uniqueArray(fc.string({ unit: part, maxLength: 3 }), { minLength: 1, maxLength: 12 });
  const sources = (await fc.sample(names, { seed: 3, numRuns: 100 })).map((keys) => {
    const members = toolsNamed(keys, toolOf({ type: "object" }));
    const callees = calleesOf(members);
    expect(new Set(Object.values(callees)).size).toBe(keys.length);
    expect(calleesOf(toolsNamed(keys.toReversed()))).toEqual(callees);
    const tools = { ...members, space: members };
    return (
      declare(tools) +
      catalogOf(tools)
        .map(({ callee }) => `\n${callee}();`)
        .join("")
    );
  });
  expect((await compile(sources)).flat()).toEqual([]);
}, 60_000);

describe("what is not a tool is refused by name", () => {
  test.each([
    [() => 1, "is a function"],
    [Promise.resolve({}), "await it first"],
    [[tool], "is an array"],
    [{ inner: { tool } }, "cannot hold another namespace"],
    [{ ...tool, handler: 1 }, "needs a handler"],
    [{ ...tool, description: undefined }, "needs a description"],
    [{ ...tool, tsSignature: " " }, "needs a tsSignature"],
    [{ ...tool, needsApproval: "yes" }, "has a needsApproval"],
    [{ description: "", parameters: {}, handler() {} }, "was not made by defineTool"],
  ])("%#", (bad, fault) => {
    expect(() => catalogOf({ bad })).toThrow(new RegExp(`^Tool "bad.*${fault}`));
  });
});
