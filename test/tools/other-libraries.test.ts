import { describe, expect, test } from "bun:test";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { refusalOf, toolOf } from "./support";

describe("Valibot", () => {
  test("a part that JSON Schema cannot say costs no other its type", () => {
    const note = v.object({
      id: v.pipe(v.string(), v.trim(), v.minLength(1)),
      at: v.date(),
      cents: v.bigint(),
    });
    const tool = toolOf(toStandardJsonSchema(note));
    expect(tool.tsSignature.split("\n")).toEqual([
      "(input: {",
      " id: string // minLength 1",
      " at: Date",
      " cents: bigint",
      "}) => Promise<unknown>",
    ]);
    expect(tool.parse({ id: " a ", at: new Date(0), cents: 1n }).id).toBe("a");
  });

  test("neither a changing default nor the type from before a transform is shown", () => {
    const parameters = toStandardJsonSchema(v.object({ at: v.optional(v.date(), () => new Date()) }));
    const returns = toStandardJsonSchema(
      v.object({ n: v.pipe(v.string(), v.toNumber()), id: v.pipe(v.string(), v.trim()) }),
    );
    expect(toolOf(parameters, { returns }).tsSignature).toBe(
      "(input?: { at?: Date }) => Promise<{ n: unknown; id: string }>",
    );
  });

  test("a schema that is not wrapped is refused with the remedy", () => {
    expect(() => toolOf(v.object({}))).toThrow("toStandardJsonSchema");
  });
});

describe("ArkType", () => {
  test("types beyond JSON are printed", () => {
    expect(toolOf(type({ cents: "bigint", due: "Date | null" })).tsSignature).toBe(
      "(input: { cents: bigint; due: Date | null }) => Promise<unknown>",
    );
  });

  test("an undefined field counts as left out", () => {
    const tool = toolOf(type({ id: "string", page: { "cursor?": "string" } }));
    expect(tool.parse({ id: "a", page: { cursor: undefined } })).toStrictEqual({ id: "a", page: {} });
    expect(refusalOf(tool, { id: undefined, page: { cursor: undefined } }).match(/- input[\w.]*/g)).toEqual([
      "- input.id",
    ]);
    expect(
      toolOf(type({ kind: "'a'", "n?": "number" }).or({ id: "string" })).parse({ kind: "a", n: undefined }),
    ).toStrictEqual({ kind: "a" });
  });

  test("input that contains itself is tried twice at most", () => {
    const root = { note: undefined };
    root.parent = root;
    expect(refusalOf(toolOf(type({ "note?": "string", parent: { "note?": "string" } })), root)).toContain(
      "note",
    );
  });
});
