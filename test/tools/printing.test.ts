import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { schemaToTypeScript } from "../../src";
import { compile } from "./compiler";
import { object, occurrences, toolOf } from "./support";

const string = { type: "string" };
const number = { type: "number" };
const Tree = Type.Recursive((This) => Type.Object({ children: Type.Array(This) }), { $id: "Tree" });
const Shop = Type.Module({
  Tag: Type.Object({ label: Type.String() }),
  Item: Type.Object({ tag: Type.Ref("Tag"), parts: Type.Array(Type.Ref("Item")) }),
});
const Point = Type.Object({ x: Type.Number() }, { $id: "Point" });

const TYPES = [
  [
    "an object",
    Type.Object({ a: Type.String(), b: Type.Optional(Type.Boolean()) }),
    "{ a: string; b?: boolean }",
  ],
  ["odd keys", object({ "a-b": string, 'q"': string }), '{ "a-b": string; "q\\"": string }'],
  ["a record", Type.Record(Type.String(), Type.Number()), "Record<string, number>"],
  ["a record in JSON Schema", { type: "object", additionalProperties: string }, "Record<string, string>"],
  ["any object", { type: "object" }, "Record<string, unknown>"],
  ["an array", Type.Array(Type.String()), "string[]"],
  ["an array of an enum", { type: "array", items: { enum: ["a", "b"] } }, '("a" | "b")[]'],
  ["an array of a union", Type.Array(Type.Union([Type.String(), Type.Null()])), "(string | null)[]"],
  ["a draft-07 tuple", Type.Tuple([Type.String(), Type.Number()]), "[string, number]"],
  ["an open tuple", { type: "array", prefixItems: [string], items: number }, "[string?, ...number[]]"],
  ["a union with nothing", { anyOf: [{ not: {} }, string] }, "string"],
  ["types in capitals", { type: "ARRAY", items: { type: "STRING" } }, "string[]"],
  ["a mixed enum", { enum: [1, "a", null, true] }, '1 | "a" | null | true'],
  ["a const", { const: { a: [1] } }, "{ a: [1] }"],
  ["a TypeBox enum", Type.Enum({ A: "a", B: "b" }), '"a" | "b"'],
  [
    "an intersection",
    { allOf: [object({ a: string }), object({ b: number })] },
    "{ a: string } & { b: number }",
  ],
  ["nullable by type", { type: ["string", "null"] }, "string | null"],
  ["nullable by anyOf", { anyOf: [string, { type: "null" }] }, "string | null"],
  ["nullable by oneOf", { oneOf: [{ type: "null" }, string] }, "string | null"],
  ["nullable by OpenAPI's flag", { ...string, nullable: true }, "string | null"],
  ["nullable by Swagger's flag", { enum: ["a"], "x-nullable": true }, '"a" | null'],
  ["a nullable object", object({ a: string }, { type: ["object", "null"] }), "{ a: string } | null"],
  [
    "unions in a union",
    { anyOf: [{ type: ["string", "null"] }, { type: ["number", "null"] }] },
    "string | null | number",
  ],
  ["a $ref", object({ a: { $ref: "#/$defs/A" } }, { $defs: { A: string } }), "{ a: string }"],
  ["a $ref to a sibling", object({ a: string, b: { $ref: "#/properties/a" } }), "{ a: string; b: string }"],
  ["an escaped $ref", { $ref: "#/definitions/a~1b%20c", definitions: { "a/b c": string } }, "string"],
  ["an anchor", { $ref: "#a", $defs: { A: { ...string, $anchor: "a" } } }, "string"],
  [
    "a recursive $ref",
    {
      $ref: "#/$defs/Link",
      $defs: { Link: { type: "object", properties: { next: { $ref: "#/$defs/Link" } } } },
    },
    "Link;\ntype Link = { next?: Link }",
  ],
  ["a $ref to the root", { type: "array", items: { $ref: "#" } }, "Root;\ntype Root = Root[]"],
  ["a dangling $ref", object({ a: { $ref: "#/$defs/Gone" }, b: string }), "{ a: unknown; b: string }"],
  ["a remote $ref", object({ a: { $ref: "https://example.invalid/a.json" } }), "{ a: unknown }"],
  ["a $ref to itself", object({ a: { $ref: "#/properties/a" } }), "{ a: unknown }"],
  [
    "a malformed field",
    object({ a: 7, b: { type: "strnig" }, c: string }),
    "{ a: unknown; b: unknown; c: string }",
  ],
  [
    "properties beside oneOf",
    object({ id: string }, { oneOf: [object({ x: number }), object({ y: number })] }),
    "{ id: string } & ({ x: number } | { y: number })",
  ],
  [
    "oneOf with only required lists",
    {
      type: "object",
      properties: { a: string, b: number },
      oneOf: [{ required: ["a"] }, { required: ["b"] }],
    },
    "{ a?: string; b?: number } /* needs exactly one of a | b */",
  ],
  [
    "a number property beside string additionalProperties",
    object({ n: number }, { additionalProperties: string }),
    "{ n: number; [key: string]: string | number }",
  ],
  ["true", true, "unknown"],
  ["false", false, "never"],
  ["Never", Type.Never(), "never"],
  ["Recursive", Tree, "Tree;\ntype Tree = { children: Tree[] }"],
  ["Ref", Type.Object({ a: Point, b: Type.Ref("Point") }), "{ a: { x: number }; b: { x: number } }"],
  ["Module", Shop.Import("Item"), "Item;\ntype Item = { tag: { label: string }; parts: Item[] }"],
  ["Date", Type.Date(), "Date"],
  ["Uint8Array", Type.Uint8Array(), "Uint8Array"],
  ["BigInt", Type.BigInt(), "bigint"],
  ["Transform", Type.Transform(Type.String()).Decode(Number).Encode(String), "string"],
];

test.each(TYPES)("%s", (_, schema, type) => {
  expect(schemaToTypeScript(schema)).toBe(type);
});

test("each of those compiles", async () => {
  const errors = await compile(TYPES.map(([, schema]) => schemaToTypeScript(schema, { name: "Whole" })));
  expect(errors.flat()).toEqual([]);
}, 60_000);

test("a type's name must be an identifier", () => {
  expect(schemaToTypeScript(string, { name: "Id" })).toBe("type Id = string;");
  expect(() => schemaToTypeScript(string, { name: "a b" })).toThrow('"a b" is not');
});

describe("comments", () => {
  test.each([
    [
      Type.Integer({ description: "Rows", minimum: 1, maximum: 9, default: 5 }),
      "Rows (integer, min 1, max 9, default 5)",
    ],
    [Type.Number({ exclusiveMinimum: 0, multipleOf: 0.5 }), "> 0, multiple of 0.5"],
    [Type.String({ format: "email", maxLength: 9, deprecated: true }), "email, maxLength 9, deprecated"],
    [Type.String({ pattern: "^a/b$" }), "pattern ^a/b$"],
    [Type.Array(Type.String(), { minItems: 1, uniqueItems: true }), "minItems 1, unique"],
    [Type.Number({ description: "Page (default: 1)", default: 1 }), "Page (default: 1)"],
    [Type.Number({ description: "Page (default: 1)", default: 2 }), "Page (default: 1) (default 2)"],
    [{ anyOf: [{ ...string, format: "uuid" }, { type: "null" }], description: "Id" }, "Id (uuid)"],
    [Type.Record(Type.Number(), Type.String()), "keys: pattern ^(0|[1-9][0-9]*)$"],
  ])("say each fact once: %#", (field, comment) => {
    expect(schemaToTypeScript(object({ field })).match(/\/\/ .*/g)).toEqual([`// ${comment}`]);
  });

  test("an input with a default may be left out, and an output may not", () => {
    const schema = Type.Object({ n: Type.Number({ default: 1 }) });
    expect(toolOf(schema, { returns: schema }).tsSignature).toBe(
      "(input?: {\n n?: number // default 1\n}) => Promise<{\n n: number // default 1\n}>",
    );
  });

  test("stay comments, whatever a description holds", async () => {
    const texts = [
      "src/**/*.ts */ oops(",
      "a\n} oops(",
      "a\u2028oops(",
      "a\roops(",
      "```",
      "@ts-expect-error",
      "\ud800",
    ];
    const types = texts.map((description) => {
      const text = { ...string, description };
      return schemaToTypeScript(object({ a: text, b: { type: "array", items: text } }), { name: "Whole" });
    });
    const errors = await compile(types.map((type) => `${type}\nconst value: Whole = { a: "", b: [""] };`));
    expect(errors.flat()).toEqual([]);
    expect(types[0]).toContain("// src/**/*.ts */ oops(");
    expect(types.filter((type) => type.includes("```") || !type.isWellFormed())).toEqual([]);
  }, 60_000);
});

describe("huge schemas", () => {
  const nest = (depth, wrap, core = string) => Array.from({ length: depth }).reduce(wrap, core);

  test("a schema that holds itself is a recursive type", () => {
    const schema = { type: "object", properties: {} };
    schema.properties.self = schema;
    expect(schemaToTypeScript(schema)).toMatch(/^(\w+);\ntype \1 = \{ self\?: \1 \}$/);
  });

  test("5,000 levels lose nothing", () => {
    const type = schemaToTypeScript(nest(5000, (inner) => object({ inner })));
    expect(occurrences(type, "inner:")).toBe(5000);
  }, 30_000);

  test("a chain of 200 combinators is followed, and a longer one is cut", () => {
    const chain = (depth) => schemaToTypeScript(nest(depth, (inner) => ({ allOf: [inner] })));
    expect(chain(200)).toBe("string");
    expect(chain(201)).toBe("unknown");
    expect(chain(20_000)).toBe("unknown");
  }, 30_000);

  test.each([
    ["fields", (inner) => object({ a: inner, b: inner })],
    ["unions", (inner) => ({ anyOf: [inner, { type: "array", items: inner }] })],
    ["equal branches", (inner) => ({ anyOf: [inner, inner, number] })],
  ])("%s that double at each level print in linear size", (_, wrap) => {
    expect(schemaToTypeScript(nest(100, wrap)).length).toBeLessThan(100 * 400);
  });
});

test("a required field stays required if its own schema refuses its default", () => {
  const fields = {
    a: { type: "string", default: null },
    b: { type: "integer", minimum: 1, default: 0 },
    c: { type: "string", format: "email", default: "" },
    d: { anyOf: [{ const: "x" }, { const: "y" }], default: "z" },
    f: { enum: ["x", "y"], default: null },
    g: { type: "array", minItems: 1, default: [] },
    h: { ...object({ mode: { type: "string" } }), default: {} },
    e: { anyOf: [{ type: "number", minimum: 0 }, { type: "null" }], default: 0.5 },
  };
  expect(toolOf(object(fields)).tsSignature.match(/\w+\?/g)).toEqual(["e?"]);
});
