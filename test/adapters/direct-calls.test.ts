import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { ToolSearch } from "../../src";
import { responsesTools } from "../../src/adapters/openai";
import { tool } from "./tools";

async function call(tools, name, json = "{}") {
  const [{ output }] = await tools.answer({ output: [{ type: "function_call", name, arguments: json }] });
  return output;
}

const replyTo = async (handler, options?) => call(responsesTools({ it: tool("it", handler) }, options), "it");

describe("a direct call's answer", () => {
  test("shows values that JSON would lose", async () => {
    const text = await replyTo(() => ({ set: new Set([1]), big: 2n }));
    expect(JSON.parse(text).result).toEqual({ set: { Set: [1] }, big: "2n" });
    expect(await replyTo(() => {})).toBe('{"ok":true,"result":null}');
  });

  test("is whole up to the limit, and valid JSON past it", async () => {
    const room = 300 - '{"ok":true,"result":""}'.length;
    const resultFor = (length) => replyTo(() => "a".repeat(length), { maxReplyChars: 300 });
    expect(JSON.parse(await resultFor(room)).result).toBe("a".repeat(room));
    const cut = await resultFor(room + 1);
    expect(cut.length).toBeLessThanOrEqual(300);
    expect(JSON.parse(cut).result).toContain("more characters");
  });

  test("gives an error's message, and nothing else that it holds", async () => {
    const text = await replyTo(() =>
      Promise.reject(Object.assign(new RangeError("boom"), { token: "secret" })),
    );
    expect(JSON.parse(text)).toEqual({
      ok: false,
      error: { kind: "thrown", name: "RangeError", message: "boom" },
    });
  });

  test("explains broken JSON and unknown names, and takes no arguments for none", async () => {
    const tools = responsesTools({ it: tool("it", () => 1) });
    expect(await call(tools, "it", '{"a":')).toContain("must be a JSON object");
    expect(await call(tools, "constructor")).toContain("no tool named constructor");
    expect(await call(tools, "it", "")).toBe('{"ok":true,"result":1}');
  });
});

test("a renamed tool is found under the name that the model was given", async () => {
  const searching = () => responsesTools({ tool_search: new ToolSearch([tool("repo.create", () => 1)]) });
  const [name] = JSON.parse(await call(searching(), "tool_search", '{"query":"create"}')).tools;
  const tools = searching();
  await call(tools, "tool_search", JSON.stringify({ names: [name] }));
  expect(tools.definitions().map((tool) => tool.name)).toEqual(["tool_search", name]);
  expect(await call(tools, name)).toBe('{"ok":true,"result":1}');
});

test("found tools join the definitions at the end", async () => {
  const tools = responsesTools({ tool_search: new ToolSearch([tool("a", () => 1), tool("b", () => 1)]) });
  const load = async (name) => {
    await call(tools, "tool_search", JSON.stringify({ names: [name] }));
    return tools.definitions().map((tool) => tool.name);
  };
  expect(await load("b")).toEqual(["tool_search", "b"]);
  expect(await load("a")).toEqual(["tool_search", "b", "a"]);
});

describe("the schema that providers get", () => {
  const toolsWith = (parameters) => responsesTools({ it: tool("it", () => 1, { parameters }) });
  const sent = (parameters) => toolsWith(parameters).definitions()[0].parameters;
  const string = { type: "string" };

  test("has no union at the top, though calls are checked against it", async () => {
    const union = z.union([
      z.object({ kind: z.literal("a"), a: z.string() }),
      z.object({ kind: z.literal("b"), b: z.string() }),
    ]);
    expect(sent(union)).not.toHaveProperty("anyOf");
    expect(sent(union)).toMatchObject({
      type: "object",
      properties: { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, a: string, b: string },
      required: ["kind"],
    });
    expect(await call(toolsWith(union), "it", '{"kind":"a","b":""}')).toContain("Invalid input");
  });

  test("joins intersections, and follows a reference at the top", () => {
    const both = Type.Intersect([Type.Object({ a: Type.String() }), Type.Object({ b: Type.String() })]);
    expect(sent(both)).toEqual({
      type: "object",
      properties: { a: string, b: string },
      required: ["a", "b"],
    });
    const $defs = { Node: { allOf: [{ $ref: "#/$defs/Node" }], properties: { a: string } } };
    expect(sent({ $ref: "#/$defs/Node", $defs })).toEqual({
      type: "object",
      properties: { a: string },
      $defs,
    });
  });

  test("does not require what has a default", () => {
    expect(sent(Type.Object({ a: Type.String(), b: Type.String({ default: "" }) })).required).toEqual(["a"]);
  });

  test("is an object with properties, in JSON Schema's own types", () => {
    expect(sent({})).toEqual({ type: "object", properties: {} });
    const { properties } = sent(Type.Object({ at: Type.Date(), n: Type.BigInt({ minimum: 1n }) }));
    expect(properties).toEqual({ at: string, n: { type: "integer", minimum: 1 } });
  });
});

test.each([
  ["an array", [[]], "Give a codeModeTool"],
  ["a search without a name", [new ToolSearch([])], "Give a codeModeTool"],
  ["a namespace", [{ files: { read: tool("read", () => 1) } }], "Spread a namespace"],
  ["one name twice", [{ a: tool("a", () => 1), tool_search: new ToolSearch([tool("a", () => 1)]) }], '"a"'],
  ["a misspelt option", [{}, { sesion: "a" }], '"sesion"'],
  ["an approver that is no function", [{}, { approve: true }], "must be a function"],
  ["too small a limit", [{}, { maxReplyChars: 199 }], "at least 200"],
])("%s is refused at once", (_name, args, message) => {
  expect(() => responsesTools(...args)).toThrow(message);
});
