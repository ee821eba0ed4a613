import { describe, expect, test } from "bun:test";
import { FormatRegistry, Kind, Type, TypeRegistry } from "@sinclair/typebox";
import { isValid, object, refusalOf, toolOf } from "./support";

const string = { type: "string" };
const Tree = Type.Recursive((This) => Type.Object({ children: Type.Array(This) }));
const Shop = Type.Module({ Tag: Type.String(), Item: Type.Object({ tag: Type.Ref("Tag") }) });

/** A schema, values that it takes, and values that it refuses. */
const foreignId = object({ id: { pattern: "\\Ax" } });
const RULES = [
  [Type.Integer({ minimum: 1, maximum: 3 }), [1, 3], [0, 4, 1.5, "1", null]],
  [Type.Number({ exclusiveMinimum: 0, exclusiveMaximum: 1 }), [0.5], [0, 1, Number.NaN]],
  [{ type: "number", minimum: 0, exclusiveMinimum: true }, [0.1], [0]],
  [Type.Number({ multipleOf: 0.1 }), [0.3, 0], [0.35]],
  [Type.String({ minLength: 2, maxLength: 3 }), ["ab", "😀😀😀"], ["a", "😀", "abcd"]],
  [Type.String({ pattern: "^[\\w\\_]+$" }), ["a_b"], ["a b"]],
  [Type.String({ pattern: "^\\p{L}$" }), ["é"], ["1"]],
  [Type.String({ pattern: "^[\\p{L}\\-\\_]+$" }), ["abc", "é-_"], ["1", "{"]],
  [Type.String({ pattern: "^{[\\w-.]+\\-\\x41}$" }), ["{a.b-A}"], ["a"]],
  [Type.String({ pattern: "^\\\\A\\-[[]$" }), ["\\A-["], ["a"]],
  ...[
    "^[\\p{Alnum}]+$",
    "\\A[a-z]+\\z",
    "^[[:alnum:]]+$",
    "^[a-z&&[^x]]+$",
    "^[]a-z]+$",
    "^\\x{61}bc$",
    "^[a-z]{,3}$",
    "/^[a-z]+$/i",
  ].map((pattern) => [Type.String({ pattern }), ["abc"], [1]]),
  [Type.String({ not: { pattern: "\\Ax" } }), ["abc"], [1]],
  [Type.String({ oneOf: [{ pattern: "\\Aa" }, { pattern: "\\Ab" }] }), ["abc"], [1]],
  ...["^\\[.*]$", "^\\[[a-z]+]$", "^\\[[^[\\]]*]$", "^.a]$"].map((pattern) => [
    Type.String({ pattern }),
    ["[a]"],
    ["a"],
  ]),
  [{ oneOf: [foreignId, object({ id: { pattern: "^\\d+$" } })] }, [{ id: "12" }], [{}]],
  [{ if: foreignId, ...JSON.parse('{"then":{"required":["port"]}}') }, [{ id: "12" }], []],
  [{ type: "array", not: { items: foreignId } }, [[{ id: "12" }]], [1]],
  [Type.String({ not: { not: { pattern: "\\Aa" } } }), ["abc"], [1]],
  [Type.RegExp(/^a$/gi), ["A", "a"], ["b"]],
  [Type.String({ enum: ["a"] }), ["a"], ["b"]],
  [Type.Union([Type.Literal("a"), Type.Literal(1)]), ["a", 1], ["1", null]],
  [{ const: { a: [1] } }, [{ a: [1] }], [{ a: [2] }]],
  [{ ...string, nullable: true }, ["a", null], [1]],
  [Type.String({ format: "email" }), ["a@example.com"], ["a"]],
  [Type.String({ format: "date-time" }), ["2024-02-29T10:00:00Z"], ["2023-02-29T10:00:00Z", "today"]],
  [Type.String({ format: "uuid" }), [crypto.randomUUID()], ["1"]],
  [Type.String({ format: "uri" }), ["https://example.com/a"], ["a b"]],
  [Type.String({ format: "url" }), ["http://localhost:3000"], ["a b"]],
  [Type.Integer({ format: "int32" }), [2 ** 31 - 1], [2 ** 31]],
  [Type.String({ format: "no-such-format" }), ["a"], [1]],
  [Type.String({ format: "constructor" }), ["a"], [1]],
  [
    Type.Array(Type.String(), { minItems: 1, maxItems: 2 }),
    [["a"], ["a", "b"]],
    [[], ["a", "b", "c"], [1], "a"],
  ],
  [
    Type.Array(Type.Unknown(), { uniqueItems: true }),
    [[1, "1", 1n]],
    [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  [{ type: "array", contains: { const: 1 } }, [[0, 1]], [[0]]],
  [Type.Tuple([Type.String(), Type.Number()]), [["a", 1]], [["a"], ["a", 1, 2], [1, "a"]]],
  [
    Type.Object({ a: Type.Optional(Type.String()) }),
    [{}, { a: undefined }, { b: 1 }],
    [[], new Map(), new Date(), null],
  ],
  [Type.Object({ a: Type.Unknown() }), [{ a: null }], [{}]],
  [
    Type.Object({ a: Type.Union([Type.String(), Type.Undefined()]) }),
    [{ a: undefined }, { a: "" }],
    [{ a: 1 }],
  ],
  [Type.Object({ a: Type.String() }, { additionalProperties: false }), [{ a: "" }], [{ a: "", b: 1 }]],
  [object({ toString: {} }), [{ toString: 1 }], [{}]],
  [
    JSON.parse('{"properties":{"__proto__":{"type":"string"}}}'),
    [{}, JSON.parse('{"__proto__":""}')],
    [JSON.parse('{"__proto__":1}')],
  ],
  [object({ "']); throw 1; //\\": string }), [{ "']); throw 1; //\\": "" }], [{}]],
  [Type.Record(Type.String(), Type.Number()), [{ a: 1 }], [{ a: "" }, { "a\nb": "" }]],
  [
    Type.Intersect([Type.Object({ a: Type.Number() }), Type.Object({ b: Type.Number() })], {
      unevaluatedProperties: false,
    }),
    [{ a: 1, b: 1 }],
    [{ a: 1 }, { a: 1, b: 1, c: 1 }],
  ],
  [{ oneOf: [{ required: ["a"] }, { required: ["b"] }] }, [{ a: 1 }], [{}, { a: 1, b: 1 }]],
  [JSON.parse('{"if":{"required":["a"]},"then":{"required":["b"]}}'), [{}, { a: 1, b: 1 }], [{ a: 1 }]],
  [{ dependencies: { a: ["b"] } }, [{ b: 1 }], [{ a: 1 }]],
  [Type.Not(Type.String()), [1], ["a"]],
  [Type.Date({ minimumTimestamp: 5 }), [new Date(5)], [new Date(4), new Date(Number.NaN), "1970-01-02"]],
  [Type.Uint8Array({ maxByteLength: 1 }), [new Uint8Array(1)], [new Uint8Array(2), [1]]],
  [Type.BigInt({ maximum: 2n ** 64n }), [2n ** 64n], [2n ** 64n + 1n, 1]],
  [Tree, [{ children: [{ children: [] }] }], [{ children: [{}] }]],
  [Shop.Import("Item"), [{ tag: "" }], [{ tag: 1 }]],
];

// A keyword that TypeBox lacks hands the field to ajv, and must change nothing else.
describe.each([
  ["as written", {}],
  ["beside a rare keyword", { dependentRequired: { neither: ["nor"] } }],
])("a field %s", (_, extra) => {
  test.each(RULES)("rule %#", (schema, good, bad) => {
    const tool = toolOf(object({ v: { ...schema, ...extra } }));
    expect(good.map((v) => refusalOf(tool, { v }))).toEqual(good.map(() => undefined));
    for (const v of bad) expect(refusalOf(tool, { v })).toContain("\n- input.v");
  });
});

test("a pattern of many open brackets is read in linear time", () => {
  const start = performance.now();
  expect(isValid(toolOf(Type.String({ pattern: "[".repeat(100_000) })), "a")).toBe(true);
  expect(performance.now() - start).toBeLessThan(1000);
});

test("formats leave TypeBox's registry as it was", () => {
  toolOf(Type.Object({ to: Type.String({ format: "email" }) })).parse({ to: "a@example.com" });
  expect(FormatRegistry.Has("email")).toBe(false);
});

test("formats and kinds that the user has registered are checked", () => {
  FormatRegistry.Set("lower-case", (text) => text === text.toLowerCase());
  TypeRegistry.Set("Even", (_, value) => value % 2 === 0);
  const even = Type.Unsafe({ [Kind]: "Even", type: "number" });
  const tool = toolOf(Type.Object({ slug: Type.String({ format: "lower-case" }), even }));
  expect(isValid(tool, { slug: "a", even: 2 })).toBe(true);
  expect(refusalOf(tool, { slug: "A", even: 1 }).split("\n").slice(1, 3)).toEqual([
    '- input.slug: expected the format lower-case, got string "A"',
    "- input.even: expected Even, got number 1",
  ]);
});

describe("values that are small to send and huge to walk", () => {
  test("a part held many times is checked once", () => {
    let [schema, value] = [Type.Object({ n: Type.Number({ default: 1 }) }), {}];
    for (let level = 0; level < 6; level++) [schema, value] = [Type.Array(schema), Array(1000).fill(value)];
    expect(isValid(toolOf(Type.Object({ v: schema })), { v: value })).toBe(true);
  });

  test("a recursive union does not go back over its value", () => {
    const branch = (tag) => object({ next: { $ref: "#" }, tag: { const: tag } }, { required: ["tag"] });
    const chain = (core) => Array.from({ length: 100 }).reduce((next) => ({ next, tag: "b" }), core);
    const tool = toolOf({ anyOf: [branch("a"), branch("b")] });
    expect(isValid(tool, chain({ tag: "b" }))).toBe(true);
    expect(isValid(tool, chain({ tag: "c" }))).toBe(false);
  });

  test("a cycle and endless depth are bad input", () => {
    const cycle = { children: [] };
    cycle.children.push(cycle);
    expect(refusalOf(toolOf(Tree), cycle)).toContain("contains itself");
    const deep = Array.from({ length: 100_000 }).reduce((child) => ({ children: [child] }), { children: [] });
    expect(refusalOf(toolOf(Tree), deep)).toContain("nested too deeply");
  });
});
