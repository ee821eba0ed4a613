import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { object, refusalOf, toolOf } from "./support";

const string = { type: "string" };

describe("defaults", () => {
  const Page = Type.Object({
    size: Type.Integer({ default: 10 }),
    tags: Type.Array(Type.String(), { default: [] }),
  });

  test("fill what is left out, at any depth, and leave the argument alone", () => {
    const tool = toolOf(
      Type.Object({ page: Type.Object(Page.properties, { default: {} }), more: Type.Array(Page) }),
    );
    const sent = { more: [{ size: 0 }, { size: undefined }] };
    expect(tool.parse(sent)).toEqual({
      page: { size: 10, tags: [] },
      more: [
        { size: 0, tags: [] },
        { size: 10, tags: [] },
      ],
    });
    expect(sent).toStrictEqual({ more: [{ size: 0 }, { size: undefined }] });
  });

  test("can be kept to required fields", () => {
    const archived = Type.Optional(Type.Boolean({ default: true }));
    const tool = toolOf(Type.Object({ archived, page: Page }), { applyDefaults: "required" });
    expect(tool.parse({ page: {} })).toStrictEqual({ page: { size: 10, tags: [] } });
  });

  test("are made anew for each call", () => {
    const tool = toolOf(Page);
    tool.parse({}).tags.push("kept");
    expect(tool.parse({}).tags).toEqual([]);
  });

  test("come through a $ref, and from the branch of a union that fits", () => {
    const branch = (kind, size) => object({ kind: { const: kind }, size: { default: size } });
    const tool = toolOf(
      object(
        { a: { $ref: "#/$defs/A" }, b: { oneOf: [branch("x", 1), branch("y", 2)] } },
        { $defs: { A: { ...string, default: "a" } } },
      ),
    );
    expect(tool.parse({ b: { kind: "y" } })).toEqual({ a: "a", b: { kind: "y", size: 2 } });
  });

  test("come from the branch that lists the given fields, though an earlier one takes them too", () => {
    const channel = Type.Object({ channel: Type.String({ default: "general" }) });
    const user = Type.Object({ user: Type.String(), notify: Type.Boolean({ default: true }) });
    const tool = toolOf(Type.Object({ to: Type.Union([channel, user]) }));
    expect(tool.parse({ to: { user: "a" } })).toEqual({ to: { user: "a", notify: true } });
    expect(tool.parse({ to: {} })).toEqual({ to: { channel: "general" } });
    const lists = toolOf(Type.Object({ to: Type.Union([Type.Array(channel), Type.Array(user)]) }));
    expect(lists.parse({ to: [{ user: "a" }] })).toEqual({ to: [{ user: "a", notify: true }] });
  });

  test("come from the right branch in lists, tuples and records", () => {
    const channel = { properties: { channel: { type: "string", default: "general" } } };
    const user = { properties: { user: { type: "string" }, notify: { type: "boolean", default: true } } };
    const parse = (anyOf, to) => toolOf({ type: "object", properties: { to: { anyOf } } }).parse({ to }).to;
    const filled = { user: "a", notify: true };
    expect(parse([channel, { ...user, items: channel }], { user: "a" })).toEqual(filled);
    const optionalList = { anyOf: [{ type: "array", items: user }, { type: "null" }], description: "Users" };
    expect(parse([{ items: channel }, optionalList], [{ user: "a" }])).toEqual([filled]);
    const needy = [channel, { ...user, required: ["notify"] }].map((to) => ({ properties: { to } }));
    expect(parse(needy, { to: { user: "a" } })).toEqual({ to: filled });
    for (const [schemaOf, holding] of [
      [(items) => ({ items: { items } }), (item) => [[item]]],
      [(item) => ({ prefixItems: [item] }), (item) => [item]],
      [(to) => ({ properties: { to } }), (to) => ({ to })],
      [(additionalProperties) => ({ additionalProperties }), (first) => ({ first })],
    ])
      expect(parse([channel, user].map(schemaOf), holding({ user: "a" }))).toEqual(holding(filled));
  });

  test("do not replace null, and are dropped if their own schema refuses them", () => {
    const tool = toolOf({
      properties: { a: { type: ["string", "null"], default: "a" }, b: { ...string, default: null } },
    });
    expect(tool.parse({ a: null })).toStrictEqual({ a: null });
  });

  test("do not spoil a valid call", () => {
    const tool = toolOf({
      properties: { a: { default: 1 }, b: {} },
      oneOf: [{ required: ["a"] }, { required: ["b"] }],
    });
    expect(tool.parse({ b: 1 })).toStrictEqual({ b: 1 });
  });

  test.each([
    ["not", { not: { required: ["tag", "branch"] } }],
    ["oneOf", { oneOf: [{ required: ["tag"] }, { required: ["branch"] }] }],
    ["dependentSchemas", { dependentSchemas: { tag: { properties: { branch: false } } } }],
  ])("give way one by one where they break a rule in %s", (_, rule) => {
    const fields = {
      tag: string,
      branch: { ...string, default: "main" },
      size: { type: "integer", default: 10 },
    };
    for (const job of [
      { type: "object", properties: fields, ...rule },
      { allOf: [{ type: "object", properties: fields, required: ["size"] }, rule] },
    ]) {
      const tool = toolOf(object({ jobs: { type: "array", items: job } }));
      expect(tool.parse({ jobs: [{}, { tag: "v1" }] }).jobs).toStrictEqual([
        { branch: "main", size: 10 },
        { tag: "v1", size: 10 },
      ]);
      expect(refusalOf(tool, { jobs: [{ tag: "v1", size: "5" }] }).match(/(?<=^- ).*/gm)).toEqual([
        'input.jobs[0].size: expected integer, got string "5"',
      ]);
    }
  });

  test("stay where the fault lies elsewhere, so that the error names only that", () => {
    const tool = toolOf({
      properties: { mode: { default: "fast" }, count: { type: "integer" } },
      anyOf: [{ required: ["mode"] }, { required: ["script"] }],
    });
    expect(refusalOf(tool, { count: "1" }).match(/(?<=^- ).*/gm)).toEqual([
      'input.count: expected integer, got string "1"',
    ]);
  });

  test("come through a nullable type", () => {
    const size = Type.Union([Type.Integer({ default: 10 }), Type.Null()]);
    expect(toolOf(Type.Object({ size })).parse({})).toEqual({ size: 10 });
    expect(toolOf(Type.Object({ size })).parse({ size: null })).toEqual({ size: null });
    const order = { nullable: true, allOf: [{ $ref: "#/$defs/Order" }] };
    const $defs = { Order: { enum: ["new", "old"], default: "new" } };
    expect(toolOf({ properties: { order }, $defs }).parse({})).toEqual({ order: "new" });
  });

  test("come from the same branch whether a field is undefined or left out", () => {
    const channel = Type.Object({
      channel: Type.Optional(Type.String()),
      all: Type.Boolean({ default: true }),
    });
    const user = Type.Object({ user: Type.String(), notify: Type.Boolean({ default: false }) });
    expect(toolOf(Type.Union([channel, user])).parse({ user: "a", channel: undefined })).toEqual({
      user: "a",
      notify: false,
    });
  });

  test("of a recursive schema come to an end", () => {
    const tool = toolOf({ type: "object", properties: { next: { $ref: "#", default: {} } } });
    expect(tool.parse({})).toEqual({ next: {} });
  });
});

describe("transforms", () => {
  const Time = Type.Transform(Type.String())
    .Decode((text) => new Date(new Date(text).toISOString()))
    .Encode((date) => date.toISOString());
  const tool = toolOf(Type.Object({ times: Type.Array(Type.Union([Time, Type.Null()])) }));

  test("decode the input", () => {
    expect(tool.parse({ times: ["1970-01-01", null] })).toEqual({ times: [new Date(0), null] });
  });

  const Cents = Type.Transform(Type.Number())
    .Decode((amount) => amount * 100)
    .Encode((cents) => cents / 100);

  test("come from the branch that lists the given fields", () => {
    const money = Type.Object({ amount: Cents });
    const points = Type.Object({ amount: Type.Number(), until: Time, tier: Type.Number({ default: 1 }) });
    const pay = toolOf(Type.Union([money, points]));
    expect(pay.parse({ amount: 5 })).toEqual({ amount: 500 });
    expect(pay.parse({ amount: 5, until: "1970-01-01" })).toEqual({ amount: 5, until: new Date(0), tier: 1 });
  });

  test("run once on a field that two parts of an intersection list", () => {
    const Base = Type.Object({ price: Cents, discount: Type.Union([Cents, Type.Null()]) });
    const parts = ["a", "b"].map((key) =>
      Type.Intersect([Base, Type.Object({ [key]: Type.Optional(Cents) })]),
    );
    expect(toolOf(Type.Intersect(parts)).parse({ price: 1, discount: 2, b: 3 })).toEqual({
      price: 100,
      discount: 200,
      b: 300,
    });
  });

  test("run on a field after another part of an intersection has decoded inside it", () => {
    const Boxed = Type.Transform(Type.Object({}))
      .Decode((inner) => [inner])
      .Encode(([inner]) => inner);
    const parts = [Type.Object({ price: Cents }), Type.Union([Boxed, Type.Null()])].map((a) =>
      Type.Object({ a }),
    );
    expect(toolOf(Type.Intersect(parts)).parse({ a: { price: 1 } })).toEqual({ a: [{ price: 100 }] });
  });

  test("run once on a field that another part of an intersection has copied since", () => {
    const Priced = Type.Transform(Type.Object({ price: Type.Number() }))
      .Decode((item) => ({ ...item, price: item.price * 100 }))
      .Encode((item) => item);
    const parts = [Priced, Type.Object({ tax: Cents }), Priced].map((a) => Type.Object({ a }));
    expect(toolOf(Type.Intersect(parts)).parse({ a: { price: 1, tax: 2 } })).toEqual({
      a: { price: 100, tax: 200 },
    });
  });

  test("that throw are bad input", () => {
    expect(refusalOf(tool, { times: [null, "soon"] })).toContain(
      "input.times[1]: expected a value that can be decoded",
    );
  });
});
