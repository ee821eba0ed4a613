import { describe, expect, test } from "bun:test";
import Type from "typebox";
import { z } from "zod";
import { refusalOf, toolOf } from "./support";

describe("zod 4", () => {
  const Search = z.object({
    query: z.string().min(1).describe("Words"),
    order: z.enum(["new", "old"]).default("new"),
    to: z.email().nullish(),
    page: z.int().optional(),
  });

  test.each([
    ["itself", Search],
    ["its 2020-12 output", z.toJSONSchema(Search, { io: "input" })],
    ["its draft-07 output", z.toJSONSchema(Search, { io: "input", target: "draft-7" })],
  ])("%s gives the signature, the defaults and the errors", (_, schema) => {
    const tool = toolOf(schema);
    expect(tool.tsSignature.split("\n")).toEqual([
      "(input: {",
      " query: string // Words (minLength 1)",
      ' order?: "new" | "old" // default "new"',
      " to?: string | null // email",
      " page?: number // integer",
      "}) => Promise<unknown>",
    ]);
    expect(tool.parse({ query: "a" })).toEqual({ query: "a", order: "new" });
    expect(refusalOf(tool, { query: "a", to: "me" })).toMatch(/input\.to: .*email.*got string "me"/);
  });

  test("transforms, async refinements and types beyond JSON work", async () => {
    const name = z.string().refine(async (text) => text !== "root", "is taken");
    const tool = toolOf(z.object({ name, at: z.date(), size: z.string().transform(Number) }));
    expect(tool.tsSignature).toBe("(input: { name: string; at: Date; size: string }) => Promise<unknown>");
    const at = new Date(0);
    expect(await tool.execute({ name: "a", at, size: "1" })).toEqual({ name: "a", at, size: 1 });
    await expect(tool.execute({ name: "root", at, size: "1" })).rejects.toThrow("input.name: is taken");
  });

  test.each([
    ["Set<string | number>", z.set(z.union([z.string(), z.number()]))],
    ["Map<string, Set<Date>[]>", z.map(z.string(), z.array(z.set(z.date())))],
    ["Set<bigint> | null", z.set(z.bigint()).min(1).nullable()],
    ["Set<string> /* Tags */", z.set(z.string()).describe("Tags")],
    ["Set<string>", z.set(z.string()).default(new Set(["a"]))],
    ["Map<string, { id: string }>", z.map(z.string(), z.object({ id: z.string() }).meta({ id: "Row" }))],
  ])("prints %s", (type, schema) => {
    expect(toolOf(schema, { returns: schema }).tsSignature).toBe(`(input: ${type}) => Promise<${type}>`);
  });

  test("text that is piped into further checks shows them", () => {
    const language = z
      .string()
      .toLowerCase()
      .pipe(z.enum(["de", "en"]).describe("ISO 639-1"));
    const count = z.string().transform(Number).pipe(z.int());
    expect(
      toolOf(z.object({ language, to: z.string().trim().pipe(z.email()), count }))
        .tsSignature.split("\n")
        .slice(1, -1),
    ).toEqual([' language: "de" | "en" // ISO 639-1', " to: string // email", " count: string"]);
  });

  test.each([undefined, -1, 0, 3, 6])("the example for a time of precision %p passes", (precision) => {
    const tool = toolOf(z.object({ at: z.iso.datetime({ precision }) }));
    const [, at] = /like "(.*?)"/.exec(refusalOf(tool, { at: "today" }));
    expect(tool.parse({ at })).toEqual({ at });
  });

  test("a refused URL is told which part is wrong", () => {
    expect(
      refusalOf(toolOf(z.object({ url: z.url({ protocol: /^https$/ }) })), { url: "http://a.example" }),
    ).toContain("Invalid protocol, it must match ^https$");
  });

  test("a result may be undefined, and a read-only field is still asked for", () => {
    const tool = toolOf(z.object({ ids: z.array(z.string()).readonly() }), {
      returns: z.object({ id: z.string() }).nullish(),
    });
    expect(tool.tsSignature).toBe("(input: { ids: string[] }) => Promise<{ id: string } | null | undefined>");
    expect(toolOf(z.object({}), { returns: z.string().optional().catch("x") }).tsSignature).toContain(
      "Promise<string | undefined",
    );
    expect(toolOf(z.object({}), { returns: z.set(z.string()).optional() }).tsSignature).toEndWith(
      "Promise<Set<string> | undefined>",
    );
  });

  test("an optional Set keeps its description", () => {
    const tags = z.set(z.string()).describe("Tags").optional();
    expect(toolOf(tags, { returns: tags }).tsSignature).toBe(
      "(input: Set<string> /* Tags */) => Promise<Set<string> | undefined /* Tags */>",
    );
  });

  test("a default that is made for each call has no value in the signature", () => {
    const tool = toolOf(
      z.object({
        id: z.string().default(() => crypto.randomUUID()),
        key: z
          .string()
          .prefault(() => crypto.randomUUID())
          .optional(),
        due: z.date().default(() => new Date(Date.now() + 60_000)),
        at: z.string().default(() => new Date().toISOString()),
        ms: z.number().default(Date.now),
        tags: z.array(z.string()).default(["a"]),
      }),
    );
    expect(tool.tsSignature.match(/\w+\?|default.*\]/g)?.join(" ")).toMatch(
      /^input\? id\? key\? due\? at\? ms\? tags\? default \["a"\]$/,
    );
    expect(tool.tsSignature.split("default")).toHaveLength(2);
    expect(tool.parse({}).id).not.toBe(tool.parse({}).id);
  });

  test.each([
    ["{ n: bigint }", { n: z.bigint().catch(2n) }],
    ["a: string; b: number", { a: z.string().meta({ id: "X" }), b: z.number().meta({ id: "X" }) }],
    ["n: bigint", { n: z.literal(5n) }],
  ])("what JSON Schema cannot say costs no field its type: %s", (fields, shape) => {
    expect(toolOf(z.object(shape)).tsSignature).toContain(fields);
  });

  test("a Set's members have an input and an output side, and stay out of the JSON Schema", () => {
    const schema = z.object({ ids: z.set(z.string().transform(Number).pipe(z.number())) });
    const tool = toolOf(schema, { returns: schema });
    expect(tool.tsSignature).toBe("(input: { ids: Set<string> }) => Promise<{ ids: Set<number> }>");
    expect(JSON.stringify(tool.parameters.properties)).toBe('{"ids":{}}');
  });

  test("a type may contain itself through a Set", () => {
    const Team = z.object({ teams: z.lazy(() => z.set(Team)) }).meta({ id: "Team" });
    expect(toolOf(z.set(Team)).tsSignature).toBe(
      "(input: Set<Team>) => Promise<unknown>;\ntype Team = { teams: Set<Team> }",
    );
  });

  test("a schema that never ends is still validated, and its signature ends", () => {
    const tree = () => z.object({ left: z.lazy(() => z.set(tree())), right: z.lazy(() => z.set(tree())) });
    const tool = toolOf(tree());
    expect(tool.tsSignature).toContain("Record<string, unknown>");
    expect(refusalOf(tool, { left: new Set(), right: [] })).toContain("input.right");
  });

  test("a recursive schema is a named type", () => {
    const Folder = z
      .object({
        get folders() {
          return z.array(Folder);
        },
      })
      .meta({ id: "Folder" });
    expect(toolOf(z.object({ top: Folder })).tsSignature).toBe(
      "(input: { top: Folder }) => Promise<unknown>;\ntype Folder = { folders: Folder[] }",
    );
  });
});

describe("TypeBox 1", () => {
  test("a pattern may be a RegExp", () => {
    const tool = toolOf(Type.Object({ currency: Type.String({ pattern: /^[a-z]{3}$/gi }) }));
    expect(tool.tsSignature).toContain("pattern /^[a-z]{3}$/i");
    for (const currency of ["EUR", "EUR"]) expect(tool.parse({ currency })).toEqual({ currency });
    expect(refusalOf(tool, { currency: "euros" })).toContain("input.currency");
  });

  test("an example is shown where nothing else tells a text's form", () => {
    const examples = ["2026-Q1"];
    const tool = toolOf(
      Type.Object({ a: Type.String({ examples }), b: Type.String({ examples, description: "B" }) }),
    );
    expect(tool.tsSignature.split("\n").slice(1, -1)).toEqual([
      ' a: string // like "2026-Q1"',
      " b: string // B",
    ]);
  });

  test("objects, records, tuples and cyclic types", () => {
    const Link = Type.Cyclic({ Link: Type.Object({ next: Type.Optional(Type.Ref("Link")) }) }, "Link");
    const tool = toolOf(
      Type.Object({
        link: Link,
        pair: Type.Tuple([Type.String(), Type.BigInt()]),
        flags: Type.Record(Type.String(), Type.Enum(["on", "off"])),
      }),
    );
    expect(tool.tsSignature).toBe(
      '(input: { link: Link; pair: [string, bigint]; flags: Record<string, "on" | "off"> }) => Promise<unknown>;\ntype Link = { next?: Link }',
    );
    const input = { link: { next: {} }, pair: ["", 1n], flags: { a: "on" } };
    expect(tool.parse(input)).toEqual(input);
    expect(refusalOf(tool, { ...input, link: { next: { next: 1 } } })).toContain("input.link.next.next");
  });

  test("Refine and Codec run", () => {
    const Even = Type.Refine(
      Type.Number(),
      (n) => n % 2 === 0,
      () => "must be even",
    );
    const Size = Type.Codec(Type.String()).Decode(Number).Encode(String);
    const tool = toolOf(Type.Object({ even: Even, size: Size }));
    expect(tool.parse({ even: 2, size: "3" })).toEqual({ even: 2, size: 3 });
    expect(refusalOf(tool, { even: 1, size: "3" })).toContain("input.even: must be even");
  });
});

test("Pydantic's titles, optionals and enums", () => {
  const Color = { $ref: "#/$defs/Color" };
  const tool = toolOf({
    title: "PaintArguments",
    type: "object",
    $defs: { Color: { title: "Color", type: "string", enum: ["red", "blue"] } },
    properties: {
      color: { ...Color, default: "red" },
      page_size: {
        anyOf: [{ type: "integer", minimum: 1 }, { type: "null" }],
        default: null,
        title: "Page Size",
      },
      counts: {
        type: "object",
        additionalProperties: { type: "number" },
        propertyNames: Color,
        title: "Counts",
      },
    },
    required: ["counts"],
  });
  expect(tool.tsSignature.split("\n")).toEqual([
    "(input: {",
    ' color?: "red" | "blue" // default "red"',
    " page_size?: number | null // default null, integer, min 1",
    ' counts: Record<string, number> // keys: "red" | "blue"',
    "}) => Promise<unknown>",
  ]);
  expect(tool.parse({ counts: { red: 1 } })).toEqual({ color: "red", page_size: null, counts: { red: 1 } });
  expect(refusalOf(tool, { counts: { green: 1 } })).toContain('expected keys that are "red" | "blue"');
});
