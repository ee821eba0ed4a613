import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { catalogOf } from "../../src/tools/catalog";
import { declareTools } from "../../src/tools/declarations";
import { compile } from "./compiler";
import { declare, object, occurrences, toolOf } from "./support";

const string = { type: "string" };
const withUser = (user, name = "User", key = "user") =>
  toolOf(
    object(
      { [key]: { $ref: `#/$defs/${name}` } },
      { $defs: { [name]: user, Unused: object({ spare: string }) } },
    ),
  );
const named = () => object({ firstName: string, lastName: string });
const numbered = () => object({ userNumber: { type: "number" }, teamNumber: { type: "number" } });

test("a tool is declared under its description, and a namespace as an object", () => {
  const get = toolOf(Type.Object({ id: Type.String() }), { description: "Gets.", returns: Type.Number() });
  const plain = { description: "Two\nlines.", tsSignature: "(id: string) => Promise<void>;", handler() {} };
  expect(declare({ get, plain, shop: { get, plain } }).split("\n")).toEqual([
    "// Gets.",
    "declare function get(input: { id: string }): Promise<number>;",
    "// Two",
    "// lines.",
    "declare const plain: (id: string) => Promise<void>;",
    "declare const shop: {",
    " // Gets.",
    " get(input: { id: string }): Promise<number>",
    " // Two",
    " // lines.",
    " plain: (id: string) => Promise<void>",
    "};",
  ]);
});

describe("shared types", () => {
  test("a type used more than once is named once, and unused definitions are left out", () => {
    const text = declare({ a: withUser(named()), b: { c: withUser(named(), "User", "author") } });
    expect(text).toContain("type User = { firstName: string; lastName: string };");
    expect(occurrences(text, "firstName")).toBe(1);
    expect(text).not.toContain("spare");
  });

  test("a type without a name of its own is named after its places", () => {
    const text = declare({ order: toolOf(object({ billing_address: named(), shipping_address: named() })) });
    expect(text).toContain("{ billing_address: Address; shipping_address: Address }");
  });

  test("a description that many fields repeat is given once", () => {
    const owner = { ...string, description: "The account that owns the repository" };
    const tools = Object.fromEntries(
      ["a", "b", "c"].map((key) => [key, toolOf(object({ owner, [key]: string }))]),
    );
    expect(occurrences(declare(tools), owner.description)).toBe(1);
  });

  test("equal names with different shapes are kept apart", async () => {
    const text = declare({
      a: withUser(named()),
      b: withUser(named()),
      c: withUser(numbered()),
      d: withUser(numbered()),
    });
    const [byName, byNumber] = [
      '{ user: { firstName: "", lastName: "" } }',
      "{ user: { userNumber: 1, teamNumber: 1 } }",
    ];
    const errors = await compile(
      [`a(${byName}); d(${byNumber})`, `a(${byNumber})`, `d(${byName})`].map((calls) => `${text}\n${calls}`),
    );
    expect(errors.map((list) => list.length)).toEqual([0, 1, 1]);
  }, 60_000);

  test("a name keeps its meaning across parts of one catalog", () => {
    const pair = (shape) =>
      toolOf(
        object({ a: { $ref: "#/$defs/User" }, b: { $ref: "#/$defs/User" } }, { $defs: { User: shape } }),
      );
    const [first, second] = catalogOf({ first: pair(named()), second: pair(numbered()) });
    expect(declareTools([first])).toContain("type User = { firstName");
    expect(declareTools([second])).toContain("type User2 = { userNumber");
    expect(declareTools([first])).toContain("type User = { firstName");
  });

  test("a name hides neither a builtin nor one of the user's own types", () => {
    const twice = (name) => ({
      a: withUser(named(), name),
      b: toolOf(withUser(named(), name).parameters, { returns: { ...named(), $id: name } }),
    });
    expect(declare(twice("Promise"))).toContain("type PromiseType =");
    expect(declare(twice("Record"))).toContain("type RecordType =");
    expect(declare(twice("User"), { types: "interface User {}" })).toContain("type User2 =");
  });

  test("tools that hold the same $defs read each definition once", () => {
    let reads = 0;
    const count = ({ properties }) => ({
      get properties() {
        reads++;
        return properties;
      },
    });
    const readsFor = (tools) => {
      reads = 0;
      const $defs = { User: count(named()), Unused: count(numbered()) };
      const make = (_, index) => [`t${index}`, toolOf(object({ user: { $ref: "#/$defs/User" } }, { $defs }))];
      declare(Object.fromEntries(Array.from({ length: tools }, make)));
      return reads;
    };
    expect(readsFor(1)).toBeGreaterThan(0);
    expect(readsFor(100)).toBe(readsFor(1));
  });
});

describe("a broken schema leaves the others alone", () => {
  const good = toolOf(object({ id: string }));
  const unreadable = {
    type: "object",
    properties: {
      bad: {
        get type() {
          throw new Error("unreadable");
        },
      },
      ok: string,
    },
  };

  test.each([
    ["a dangling $ref", { type: "object", properties: { bad: { $ref: "#/nowhere" }, ok: string } }],
    [
      "keywords of the wrong type",
      {
        type: "object",
        properties: { bad: { enum: 1, anyOf: {}, pattern: "(" }, ok: string },
        required: true,
      },
    ],
    ["a getter that throws", unreadable],
  ])("%s", (_, schema) => {
    const broken = toolOf(schema);
    expect(declare({ broken, good }).split("\n")).toEqual([
      "declare function broken(input?: { bad?: unknown; ok?: string }): Promise<unknown>;",
      "declare function good(input: { id: string }): Promise<unknown>;",
    ]);
    expect(broken.parse({ bad: 1 })).toEqual({ bad: 1 });
    expect(() => broken.parse({ ok: 1 })).toThrow("input.ok");
  });
});
