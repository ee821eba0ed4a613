import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { ToolInputError } from "../../src";
import { object, refusalOf, toolOf } from "./support";

const problemsOf = (schema, input) => refusalOf(toolOf(schema), input).match(/(?<=^- ).*/gm);

test("an error gives the tool, the path, what was expected, what came and the signature", () => {
  const tool = toolOf(Type.Object({ rows: Type.Array(Type.Object({ id: Type.Number() })) }), {
    name: "save",
  });
  expect(() => tool.parse({}, "db.save")).toThrow(ToolInputError);
  expect(() => tool.parse({}, "db.save")).toThrow("Invalid input for db.save:");
  expect(refusalOf(tool, { rows: [{ id: 1 }, { id: "2" }] }).split("\n")).toEqual([
    "Invalid input for save:",
    '- input.rows[1].id: expected number, got string "2"',
    "Signature: (input: { rows: { id: number }[] }) => Promise<unknown>",
  ]);
});

test("in a union, a field with a default is not reported as missing", () => {
  const mail = Type.Object({
    kind: Type.Literal("mail"),
    to: Type.String(),
    html: Type.Boolean({ default: false }),
  });
  const via = Type.Union([mail, Type.Object({ kind: Type.Literal("sms") })]);
  expect(problemsOf(Type.Object({ via }), { via: { kind: "mail", to: 1 } })).toEqual([
    "input.via.to: expected string, got number 1",
  ]);
});

const Pet = Type.Union([
  Type.Object({ kind: Type.Literal("cat"), lives: Type.Number() }),
  Type.Object({ kind: Type.Literal("dog"), bark: Type.String() }),
]);

test.each([
  [Type.String(), undefined, "input.v: expected string (required), got nothing"],
  [Type.Integer({ maximum: 5 }), 6, "input.v: expected integer (max 5), got number 6"],
  [Type.String({ format: "email" }), "me", 'input.v: expected string (email), got string "me"'],
  [
    Type.String({ format: "date-time" }),
    "2024-01-01T10:00",
    'input.v: expected string (date-time) like "2030-01-31T09:00:00Z", got string "2024-01-01T10:00"',
  ],
  [{ enum: ["a", "b"] }, "c", 'input.v: expected "a" | "b", got string "c"'],
  [Type.Union([Type.Literal("a"), Type.Null()]), [], 'input.v: expected "a" | null, got an array of 0'],
  [Type.String(), new Date(0), "input.v: expected string, got Date 1970-01-01T00:00:00.000Z"],
  [Type.Record(Type.String(), Type.Null()), { "a/b": 1 }, 'input.v["a/b"]: expected null, got number 1'],
  [
    Type.Object({ id: Type.Optional(Type.Null()) }, { additionalProperties: false }),
    { Id: 1 },
    "input.v.Id: unknown property; the properties are id",
  ],
  [Pet, { kind: "dog", bark: 1 }, "input.v.bark: expected string, got number 1"],
  [
    Type.Union([Type.String({ maxLength: 1 }), Type.Null()]),
    "ab",
    'input.v: expected string (maxLength 1) | null, got string "ab"',
  ],
  [
    Type.Union([Type.String({ format: "date" }), Type.Null()]),
    "5/1",
    'input.v: expected string (date) like "2030-01-31" | null, got string "5/1"',
  ],
  [
    Type.Union([
      Type.Object({ op: Type.Union([Type.Literal("eq"), Type.Literal("ne")]), value: Type.String() }),
      Type.Object({ op: Type.Unsafe({ enum: ["in", "nin"] }), value: Type.Array(Type.String()) }),
    ]),
    { op: "in", value: "a" },
    'input.v.value: expected array, got string "a"',
  ],
  [
    {
      anyOf: ["a", "b"].map((key) => ({
        allOf: [object({ id: {} }), object({ [key]: { type: "number" } })],
      })),
    },
    { id: 1, b: "1" },
    'input.v.b: expected number, got string "1"',
  ],
  [
    Type.Union([
      Type.Object({ a: Type.Null(), n: Type.Number({ default: 1 }) }),
      Type.Object({ b: Type.Null() }),
    ]),
    { a: 1 },
    "input.v.a: expected null, got number 1",
  ],
  [
    Type.Array(Type.String({ format: "email" }), { default: ["nobody"] }),
    undefined,
    "input.v: expected array (required), got nothing",
  ],
])("problem %#", (v, value, problem) => {
  expect(problemsOf(object({ v }), { v: value })).toEqual([problem]);
});

test("a zod union says what its branches expected", () => {
  const schema = z.object({ v: z.union([z.string(), z.object({ id: z.number() })]) });
  expect(problemsOf(schema, { v: { id: "7" } })).toEqual([
    expect.stringMatching(/^input.v.id: .*expected number/),
  ]);
  expect(problemsOf(schema, { v: 7 })).toEqual([
    "input.v: expected string, or expected object (got number 7)",
  ]);
});

describe("a zod union with tags", () => {
  const mail = z.object({ to: z.string(), subject: z.string(), body: z.string(), type: z.literal("mail") });
  const message = z.union([mail, z.object({ to: z.string(), type: z.literal("sms") })]);
  const pathsOf = (schema, input) => problemsOf(schema, input).map((problem) => problem.split(":")[0]);

  test("blames the tagged branch's fields, not the tag", () => {
    expect(pathsOf(message, { type: "mail", to: "a" })).toEqual(["input.subject", "input.body"]);
  });

  test("lists every tag for one that no branch has", () => {
    expect(problemsOf(message, { type: "fax", to: "a" })).toEqual([
      'input.type: expected "mail", or expected "sms" (got string "fax")',
    ]);
  });

  test("takes no wrong enum or missing literal for a tag", () => {
    const request = z.union([
      z.object({ url: z.string(), method: z.enum(["GET", "PUT"]) }),
      z.object({ path: z.string() }),
    ]);
    expect(pathsOf(request, { url: "u", method: "get" })).toEqual(["input.method"]);
    expect(pathsOf(z.union([z.array(z.enum(["a", "b"])), z.array(z.number())]), ["a", "b", "c"])).toEqual([
      "input[2]",
    ]);
  });

  test("gives both readings where a word may be another branch's tag", () => {
    const outcome = z.union([
      z.object({ ok: z.literal(true) }),
      z.object({ ok: z.literal(false), error: z.string() }),
    ]);
    expect(problemsOf(outcome, { ok: false })).toEqual([
      expect.stringContaining("expected true, unless the fault is in error"),
    ]);
    expect(problemsOf(outcome, {})).toEqual(["input.ok: expected true, or expected false (got nothing)"]);
  });

  test("offers no word of a branch with another tag", () => {
    const media = (type, formats) => z.object({ type: z.literal(type), format: z.enum(formats) });
    const union = z.union([media("image", ["png", "jpg"]), media("audio", ["mp3", "wav"])]);
    expect(problemsOf(union, { type: "image", format: "gif" })).toEqual([
      'input.format: Invalid option: expected one of "png"|"jpg" (got string "gif")',
    ]);
  });

  test("goes by a tuple's tag", () => {
    const pair = z.union([z.tuple([z.literal("a"), z.string()]), z.tuple([z.literal("b"), z.number()])]);
    expect(pathsOf(pair, ["b", "s"])).toEqual(["input[1]"]);
  });

  test("is followed down one branch of a deep tree", () => {
    const Tree = z.lazy(() =>
      z.union(["a", "b", "c", "d"].map((op) => z.object({ op: z.literal(op), args: z.array(Tree) }))),
    );
    let tree = { op: "d", args: 1 };
    for (let depth = 0; depth < 30; depth++) tree = { op: "c", args: [tree] };
    expect(pathsOf(Tree, tree)).toEqual([`input${".args[0]".repeat(30)}.args`]);
  });

  test("is followed inside another union", () => {
    const schema = z.object({ v: z.union([z.string(), z.array(message)]) });
    expect(pathsOf(schema, { v: [{ type: "sms", to: 1 }] })).toEqual(["input.v[0].to"]);
  });
});

test("a positional argument is told to be an object", () => {
  expect(problemsOf(Type.Object({ id: Type.String() }), "7")).toEqual([
    'input: expected object with id, got string "7"',
  ]);
});

test("eight problems are listed, and more are only mentioned", () => {
  const schema = Type.Object({ v: Type.Array(Type.String()) });
  expect(problemsOf(schema, { v: Array(8).fill(1) })).toHaveLength(8);
  expect(problemsOf(schema, { v: Array(9).fill(1) }).slice(8)).toEqual(["and more"]);
});

test("an error stays short for a huge value or schema", () => {
  const tool = toolOf(object({ v: { enum: Array.from({ length: 5000 }, (_, index) => `value${index}`) } }));
  expect(refusalOf(tool, { v: "a".repeat(1e6) }).length).toBeLessThan(5000);
});

test("an enum picks a union's branch before its missing fields do", () => {
  const branch = (kinds, required) => ({
    properties: { kind: { enum: kinds }, y: { type: "string" } },
    required,
  });
  const union = { anyOf: [branch(["a", "b"], ["kind"]), branch(["c", "d"], ["kind", "y"])] };
  expect(problemsOf(union, { kind: "c" })).toEqual(["input.y: expected string (required), got nothing"]);
});
