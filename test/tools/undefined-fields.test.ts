import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { isValid, object, refusalOf, toolOf } from "./support";

const closed = { additionalProperties: false };
const Closed = Type.Object({ a: Type.Number() }, closed);
const Text = Type.Transform(Type.Number()).Decode(String).Encode(Number);
const json = (value) => JSON.parse(JSON.stringify(value));
const sent = Object.freeze({ a: 1, b: undefined });

describe.each([
  ["alone", (schema) => schema, sent],
  ["in a field", (schema) => object({ v: schema }), { v: sent }],
  ["in a list", (schema) => object({ v: Type.Array(schema) }), { v: [sent, sent] }],
  ["in a tuple", (schema) => object({ v: Type.Tuple([schema]) }), { v: [sent] }],
  ["in a record", (schema) => Type.Record(Type.String(), schema), { v: sent }],
  ["under contains", (schema) => object({ v: { contains: schema } }), { v: [sent] }],
  ["under unevaluatedProperties", (schema) => object({}, { unevaluatedProperties: schema }), { v: sent }],
  ["behind a $ref", (S) => object({ v: { $ref: "#/$defs/S" } }, { $defs: { S } }), { v: sent }],
])("an undefined field %s counts as left out", (_, around, input) => {
  test.each([
    ["a record", Type.Record(Type.String(), Type.Number()), true],
    ["a closed object", Closed, true],
    ["a closed object in JSON Schema", json(Closed), true],
    ["additionalProperties", { additionalProperties: { type: "number" } }, true],
    ["unevaluatedProperties", object({ a: {} }, { unevaluatedProperties: false }), true],
    ["propertyNames", { propertyNames: { const: "a" } }, true],
    ["maxProperties", { type: "object", maxProperties: 1 }, true],
    ["const", { const: { a: 1 } }, true],
    ["dependentSchemas", { dependentSchemas: { a: Closed, b: false } }, true],
    ["required", object({ b: {} }), false],
    ["minProperties", { type: "object", minProperties: 2 }, false],
    ["not", { type: "object", not: Closed }, false],
    ["oneOf", { oneOf: [Closed, { type: "object" }] }, false],
    ["if", { if: Closed, else: false }, true],
    ["a union with a default", { anyOf: [object({ a: {}, c: { default: 2 } }, closed), Closed] }, true],
    ["a union with a transform", Type.Union([Type.Object({ a: Text }, closed), Type.Object({})]), true],
  ])("for %s", (_, schema, valid) => {
    const tool = toolOf(around(schema));
    expect(isValid(tool, input)).toBe(valid);
    if (valid) expect(tool.parse(input)).toEqual(tool.parse(json(input)));
  });
});

test("the handler of a record gets only its values, and other parts as they came", () => {
  const tool = toolOf(Type.Object({ r: Type.Record(Type.String(), Type.Number()), any: Type.Unknown() }));
  const cycle = { gone: undefined };
  cycle.self = cycle;
  const args = { r: { ...sent }, any: cycle };
  const input = tool.parse(args);
  expect(input.r).toStrictEqual({ a: 1 });
  expect(input.any).toBe(cycle);
  expect(args.r).toStrictEqual(sent);
});

test("a refusal names only the real faults", () => {
  expect(refusalOf(toolOf(Closed), { a: "1", b: undefined })).not.toContain("input.b");
});

test("a part held many times is copied once", () => {
  let [schema, value] = [Closed, sent];
  for (let level = 0; level < 6; level++) [schema, value] = [Type.Array(schema), Array(1000).fill(value)];
  expect(isValid(toolOf(Type.Object({ v: schema })), { v: value })).toBe(true);
});
