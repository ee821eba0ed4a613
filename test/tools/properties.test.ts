import { expect, test } from "bun:test";
import { Ajv2020 } from "ajv/dist/2020";
import * as fc from "fast-check";
import { schemaToTypeScript } from "../../src";
import { anyValue, junkSchema, schemasWithValues } from "./arbitraries";
import { compile } from "./compiler";
import { declare, isValid, refusalOf, toolOf } from "./support";

const seed = Number(process.env.SEED ?? 3);
const cases = await fc.sample(schemasWithValues, { seed, numRuns: 300 });
const SLOW = 120_000;

/** Whether the value is of the schema's types, by a validator that is shown no other keyword. */
function typesOnly(schema) {
  const untyped = /^(min|max|exclusive|multipleOf|pattern|uniqueItems)/;
  const loose = JSON.parse(
    JSON.stringify(schema).replaceAll('"oneOf"', '"anyOf"').replaceAll('"integer"', '"number"'),
    (key, value) => (untyped.test(key) || key === "additionalProperties" ? undefined : value),
  );
  return reference(loose);
}

const reference = (schema) =>
  new Ajv2020({ strict: false, meta: false, validateSchema: false }).compile(schema);

test(
  "a tool accepts just what ajv does when given the schema whole",
  () => {
    const verdicts = cases.flatMap(({ schema, values }) => {
      const [tool, expected] = [toolOf(schema), reference(schema)];
      return values.map((v) => {
        const refusal = refusalOf(tool, { v });
        expect(refusal === undefined, JSON.stringify({ schema, v })).toBe(expected({ v }));
        if (refusal) expect(refusal).toContain("\n- input.v");
        return refusal === undefined;
      });
    });
    expect(verdicts.filter(Boolean).length).toBeGreaterThan(400);
    expect(verdicts.filter((verdict) => !verdict).length).toBeGreaterThan(400);
  },
  SLOW,
);

test(
  "the compiler accepts what the validator accepts, and rejects a value of the wrong type",
  async () => {
    const programs = cases.map(({ schema, values }) => {
      const [tool, isOfType] = [toolOf(schema), typesOnly(schema)];
      const declaration = declare({ tool });
      const calls = values.flatMap((v) => {
        const isAccepted = isValid(tool, { v });
        return isAccepted || !isOfType({ v }) ? [{ v, isAccepted }] : [];
      });
      // JSON is also a type. A value of that type is spared the check of literals for unlisted fields.
      const lines = calls.map(
        ({ v }) => `tool({ v: null! as ${JSON.stringify(v).replaceAll("\u2028", "\\u2028")} });`,
      );
      return {
        schema,
        calls,
        first: declaration.split("\n").length + 1,
        source: [declaration, ...lines].join("\n"),
      };
    });
    const errors = await compile(programs.map(({ source }) => source));

    const disagreements = programs.flatMap(({ schema, calls, first, source }, index) => {
      const refused = new Set(errors[index].map(({ line }) => line));
      const wrong = calls.filter(({ isAccepted }, at) => isAccepted === refused.has(first + at));
      const isSound = wrong.length === 0 && errors[index].every(({ line }) => line >= first);
      return isSound
        ? []
        : [`${JSON.stringify(schema)}\n${source}\n${JSON.stringify([wrong, errors[index]])}`];
    });
    expect(disagreements).toEqual([]);
    const calls = programs.flatMap(({ calls }) => calls);
    expect(calls.filter(({ isAccepted }) => isAccepted).length).toBeGreaterThan(400);
    expect(calls.filter(({ isAccepted }) => !isAccepted).length).toBeGreaterThan(200);
  },
  SLOW,
);

test(
  "any junk for a schema gives types that compile, and a verdict on any value",
  async () => {
    const junk = await fc.sample(fc.tuple(junkSchema, anyValue), { seed, numRuns: 400 });
    const sources = junk.map(([schema, value]) => {
      // With the comment, none is taken for a bare record of fields.
      const commented = { ...schema, $comment: "" };
      const tool = toolOf(commented, { returns: commented });
      expect(
        () => [value, { a: value }].map((input) => refusalOf(tool, input)),
        JSON.stringify(schema),
      ).not.toThrow();
      const prompt = declare({ tool });
      expect(prompt).not.toContain("```");
      return [prompt, `type Signature = ${tool.tsSignature};`, schemaToTypeScript(schema, { name: "Whole" })];
    });
    const errors = await compile(sources.flat());
    const failures = sources
      .flat()
      .flatMap((source, index) => errors[index].map(({ message }) => `${message}\n${source}`));
    expect(failures).toEqual([]);
  },
  SLOW,
);
