import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { Ajv2020 } from "ajv/dist/2020";
import { z } from "zod";
import { ToolSearch } from "../../src";
import { responsesTools } from "../../src/adapters/openai";
import { openApiTools } from "../../src/sources/openapi";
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

  test("says that the tool ran, where only its result cannot be copied", async () => {
    expect(await replyTo(() => ({ id: 1, save() {} }))).toContain(
      "it ran, but its result.save is a function",
    );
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

  test.each(["#/$defs/A%20B", "#a"])("finds the fields behind the reference %s", ($ref) => {
    const $defs = { "A B": { $anchor: "a", properties: { id: string } } };
    expect(sent({ $ref, $defs }).properties).toEqual({ id: string });
  });

  test("leaves data as it is, and converts fields that are named like keywords", () => {
    const data = { type: "Date", anyOf: [string, { type: "Uint8Array" }] };
    const column = { default: data, const: data, enum: [data], examples: [data] };
    expect(sent({ properties: { column, default: Type.BigInt() } }).properties).toEqual({
      column,
      default: { type: "integer" },
    });
  });

  test("gives a RegExp as a pattern, unless a flag changes its meaning", () => {
    const { a, b } = sent(Type.Object({ a: Type.RegExp(/^a+$/u), b: Type.RegExp(/^b$/i) })).properties;
    expect(a).toEqual({ ...string, pattern: "^a+$" });
    expect(b).not.toHaveProperty("pattern");
  });

  const Tree = Type.Recursive((This) => Type.Object({ more: Type.Array(This) }));
  const pointing = { properties: { b: { $ref: "#/anyOf/0/properties/a" } } };
  test.each([
    [{ anyOf: [{ properties: { a: string } }, pointing] }, { b: "" }, { b: 1 }],
    [Type.Union([Tree, Type.Object({})]), { more: [{ more: [] }] }, { more: [{ more: [1] }] }],
    [{ type: "array", items: { $ref: "#" } }, { input: [[[]]] }, { input: [{ input: [] }] }],
    [z.array(z.string().meta({ id: "Tag" })), { input: ["a"] }, { input: [1] }],
  ])("keeps the target of each reference: %#", (parameters, good, bad) => {
    const validate = new Ajv2020({ strict: false }).compile(sent(parameters));
    expect([validate(good), validate(bad)]).toEqual([true, false]);
  });

  test.each([
    [Type.Array(Type.String()), ["a"]],
    [z.union([z.string().min(1), z.array(z.string())]), "a"],
  ])("asks for parameters that are no object as `input`: %#", async (parameters, input) => {
    expect(sent(parameters)).toMatchObject({ type: "object", required: ["input"] });
    const tools = responsesTools({ it: tool("it", (given) => given, { parameters }) });
    for (const args of [{ input }, input]) {
      expect(JSON.parse(await call(tools, "it", JSON.stringify(args))).result).toEqual(input);
    }
  });

  test.each([
    [Type.Tuple([Type.Number(), Type.String()]), [1, "a"], [1, 2]],
    [{ type: "array", items: [string, { $ref: "#/properties/v/items/0" }] }, ["a", "b", 1], ["a", 1]],
    [{ type: "integer", minimum: 1, exclusiveMinimum: true, maximum: "5" }, 6, 1],
    [{ type: "OBJECT", required: true, properties: { a: { type: "int", description: null } } }, { a: "" }, 1],
    [{ type: "object", properties: [], required: ["a", null], anyOf: [], deprecated: "no" }, { a: 1 }, {}],
    [{ dependentRequired: { items: ["currency"] } }, { items: 1, currency: 1 }, { items: 1 }],
    [{ dependencies: { a: { properties: { b: { type: "STRING" } } } } }, { a: 1, b: "" }, { a: 1, b: 1 }],
    [
      { properties: { additionalItems: string, b: { $ref: "#/properties/v/properties/additionalItems" } } },
      { b: "" },
      { b: 1 },
    ],
    [
      { $ref: "#/properties/v/components/schemas/A", components: { schemas: { A: { items: [string] } } } },
      ["", 1],
      [1],
    ],
    [{ type: "array", prefixItems: [string], unevaluatedItems: false }, ["a"], ["a", "b"]],
  ])("is valid 2020-12, and means the same: %j", (v, good, bad) => {
    const $schema = "http://json-schema.org/draft-07/schema#";
    const isValid = new Ajv2020({ strict: false }).compile(
      sent({ $schema, type: "object", properties: { v } }),
    );
    expect([isValid({ v: good }), isValid({ v: bad })]).toEqual([true, false]);
  });

  test("leaves what is no schema as it is", () => {
    const v = {
      example: { type: "card", items: [1], required: true },
      discriminator: { mapping: { title: 1 } },
    };
    expect(sent({ properties: { v } }).properties.v).toEqual(v);
  });

  test("gives every array its items", () => {
    expect(sent({ properties: { v: { type: "array" } } }).properties.v).toEqual({ type: "array", items: {} });
  });

  test("does not require what has a default", () => {
    expect(sent(Type.Object({ a: Type.String(), b: Type.String({ default: "" }) })).required).toEqual(["a"]);
  });

  test("is an object with properties, in JSON Schema's own types", () => {
    expect(sent({})).toEqual({ type: "object", properties: {} });
    const { properties } = sent(Type.Object({ at: Type.Date(), n: Type.BigInt({ minimum: 1n }) }));
    expect(properties).toEqual({
      at: { ...string, format: "date-time" },
      n: { type: "integer", minimum: 1 },
    });
    expect(sent(z.object({ at: z.date().nullable() })).properties.at.type).toEqual(["string", "null"]);
  });

  test("asks for bytes as base64, unless a string would be taken as text", () => {
    const file = Type.Union([Type.String(), Type.Uint8Array()]);
    expect(sent(Type.Object({ bytes: Type.Uint8Array(), file })).properties).toEqual({
      bytes: { ...string, contentEncoding: "base64" },
      file: { anyOf: [string] },
    });
  });
});

describe("arguments for types that JSON lacks", () => {
  const iso = "2024-01-02T00:00:00Z";
  const date = new Date(iso);
  const tagged = (kind, at) => Type.Object({ kind: Type.Literal(kind), at, n: Type.Number({ default: 1 }) });
  const either = Type.Union([tagged("date", Type.Date()), tagged("text", Type.String())]);
  const tree = Type.Recursive((This) => Type.Object({ at: Type.Date(), more: Type.Array(This) }));

  async function send(parameters, v) {
    const seen = [];
    const note = (input) => seen.push(input.v);
    const it = tool("it", note, { parameters, needsApproval: true });
    const tools = responsesTools({ it }, { approve: ({ input }) => note(input) > 0 });
    return { output: await call(tools, "it", JSON.stringify({ v })), seen };
  }

  test.each([
    [Type.Date(), iso, date],
    [Type.BigInt(), 5, 5n],
    [Type.BigInt(), "1234567890123456789", 1234567890123456789n],
    [Type.Uint8Array(), "aGk=", new Uint8Array([104, 105])],
    [Type.Undefined(), null, undefined],
    [
      Type.Record(Type.String(), Type.Union([Type.Date(), Type.Null()])),
      { a: iso, b: null },
      { a: date, b: null },
    ],
    [either, { kind: "date", at: iso }, { kind: "date", at: date, n: 1 }],
    [either, { kind: "text", at: iso }, { kind: "text", at: iso, n: 1 }],
    [tree, { at: iso, more: [{ at: iso, more: [] }] }, { at: date, more: [{ at: date, more: [] }] }],
    [z.date().nullable(), iso, date],
    [z.array(z.bigint()), [5], [5n]],
  ])("reach the approver and the handler as those types: %#", async (v, json, value) => {
    const parameters = "~standard" in v ? z.object({ v }) : Type.Object({ v });
    expect((await send(parameters, json)).seen).toEqual([value, value]);
  });

  test("a time with no zone is UTC, wherever the host is", async () => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    using _ = { [Symbol.dispose]: () => Object.assign(process.env, { TZ: timeZone }) };
    process.env.TZ = "America/New_York";
    expect((await send(Type.Object({ v: Type.Date() }), "2024-01-02T00:00:00")).seen).toEqual([date, date]);
  });

  test.each([
    [Type.Date(), "1", "expected Date"],
    [Type.Date(), "2023-02-29T00:00:00Z", "expected Date"],
    [Type.Uint8Array(), "not base64!", "expected Uint8Array"],
    [Type.BigInt(), 2 ** 53, "digits as a string"],
  ])("are refused rather than guessed at: %#", async (v, json, message) => {
    expect(await send(Type.Object({ v }), json)).toEqual({
      output: expect.stringContaining(message),
      seen: [],
    });
  });

  test("carry a 64-bit id to an API", async () => {
    using api = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: ({ url }) => Response.json(url) });
    const parameters = [{ name: "id", in: "path", schema: { type: "integer" } }];
    const paths = { "/{id}": { get: { operationId: "it", parameters } } };
    const tools = responsesTools({ ...openApiTools({ openapi: "3.1.0", paths }, { baseUrl: api.url }) });
    for (const id of ["1234567890123456789", "1234567890123456789n"]) {
      expect(await call(tools, "it", JSON.stringify({ id }))).toContain('/1234567890123456789"');
    }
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

test("a key that a provider refuses has a stand-in, at the top alone", async () => {
  const parameters = {
    type: "object",
    properties: { "page[size]": { type: "integer", description: "Rows." }, "a.b": {}, next: { $ref: "#" } },
    required: ["page[size]"],
  };
  const tools = responsesTools({ it: tool("it", (input) => input, { parameters }) });
  const [{ parameters: sent }] = tools.definitions();
  const [standIn, ...others] = Object.keys(sent.properties);
  expect([standIn, ...others]).toEqual([expect.stringMatching(/^page_size_\w+$/), "a.b", "next"]);
  expect(sent.properties[standIn].description).toBe('The field "page[size]". Rows.');
  const input = { [standIn]: 1, next: { "page[size]": 2 } };
  expect(new Ajv2020().validate(sent, input)).toBe(true);
  const { result } = JSON.parse(await call(tools, "it", JSON.stringify(input)));
  expect(result).toEqual({ "page[size]": 1, next: input.next });
});
