import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { modelReply } from "../../src/code-mode/reply/model-text";
import { shapeOf } from "../../src/display/shape";
import { showValue } from "../../src/display/show";

const SEED = { seed: 20270103, numRuns: 400 };
const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc
    .tuple(fc.constantFrom("a", '"', "\0", "😀", "\ud800", "é\n"), fc.nat(3000))
    .map(([unit, n]) => unit.repeat(n)),
);
const leaf = fc.oneof(
  text,
  fc.double(),
  fc.boolean(),
  fc.bigInt(),
  fc.date(),
  fc.uint8Array(),
  fc.constantFrom(null, undefined),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    leaf,
    fc.array(tie("value"), { maxLength: 5 }),
    fc.dictionary(text, tie("value"), { maxKeys: 5 }),
    fc.tuple(tie("value"), fc.nat(300)).map(([item, n]) => Array(n).fill(item)),
    fc
      .tuple(tie("value"), fc.nat(150))
      .map(([item, n]) => Object.fromEntries(Array.from({ length: n }, (_, i) => [`k${i}`, item]))),
    fc.array(fc.tuple(leaf, tie("value")), { maxLength: 3 }).map((entries) => new Map(entries)),
    tie("value").map((cause) => new Error("x", { cause })),
  ),
}));
const cap = fc.oneof(fc.integer({ min: 48, max: 400 }), fc.integer({ min: 400, max: 30_000 }));

const replyOf = (run, maxChars) =>
  modelReply(
    { ok: true, log: [], toolCalls: [], attachments: [], ...run },
    { maxChars, returned: () => "number", notes: [] },
  );

describe("the model's text", () => {
  test("is valid JSON within the cap, and says whether the run succeeded", () => {
    const call = fc.record({ name: text, ok: fc.boolean(), error: text });
    const run = fc.oneof(
      fc.record({
        ok: fc.constant(true),
        result: value,
        log: fc.array(text, { maxLength: 40, size: "max" }),
      }),
      fc.record({
        ok: fc.constant(false),
        error: fc.record({ kind: fc.constant("thrown"), name: text, message: text }),
        toolCalls: fc.array(call),
      }),
    );
    fc.assert(
      fc.property(run, cap, (run, maxChars) => {
        const reply = replyOf(run, maxChars);
        expect(reply.length).toBeLessThanOrEqual(maxChars);
        expect(reply.isWellFormed()).toBe(true);
        expect(JSON.parse(reply).ok).toBe(run.ok);
      }),
      SEED,
    );
  });

  test("holds JSON whole if it fits, and marks a cut if not", () => {
    fc.assert(
      fc.property(fc.jsonValue({ size: "+1" }), fc.integer({ min: 48, max: 200 }), (json, maxChars) => {
        const whole = JSON.stringify(json);
        if (whole.length <= maxChars) expect(showValue(json, maxChars)).toBe(whole);
        else expect(showValue(json, maxChars)).toMatch(/…\[\d+ more (character|item|key)s?\]/);
      }),
      SEED,
    );
  });

  test("keeps small fields beside anything", () => {
    fc.assert(
      fc.property(value, value, (a, b) => {
        const { result } = JSON.parse(replyOf({ result: { a, total: 7, b, next: "cursor" } }, 1000));
        expect([result.total, result.next]).toEqual([7, "cursor"]);
      }),
      SEED,
    );
  });

  test.each([
    [
      "a chain",
      (n, node) => Array.from({ length: n }).reduce((next) => node({ next, pad: "x".repeat(300) }), 1),
    ],
    [
      "a value shared at every level",
      (n, node) => Array.from({ length: n }).reduce((a) => node({ a, b: a }), 1),
    ],
    ["a list", (n, node) => Array.from({ length: n * 10 }, (_, id) => node({ id, text: "x".repeat(300) }))],
    [
      "objects that all hold each other",
      (n, node) => {
        const all = [];
        for (let i = 0; i < n; i++) all.push(node({ all }));
        return all;
      },
    ],
  ])("takes a bounded number of reads of each object in %s", (_, build) => {
    for (const size of [50, 500]) {
      let objects = 0;
      let reads = 0;
      const node = (fields) => {
        objects++;
        return new Proxy(fields, {
          get(target, key) {
            reads++;
            return target[key];
          },
        });
      };
      const shown = showValue(build(size, node), 2000);
      expect(JSON.parse(shown)).toBeObject();
      // The attempt at plain JSON reads no more fields than the cap has room for.
      expect(reads).toBeLessThanOrEqual(objects * 2 + 2000);
    }
  });
});

describe("a shape", () => {
  test.each([
    [[], "[]"],
    [[{ a: 1 }, { a: null, b: "x" }], "{ a: number | null, b?: string }[]"],
    [[1, "x"], "(number | string)[]"],
    [{ "content-type": "x", at: new Date(0) }, '{ "content-type": string, at: Date }'],
    [new Map([["k", new Set([1n])]]), "Map<string, Set<bigint>>"],
    [{ "ann@example.com": 1, "bob@example.com": 2 }, "{ [key: string]: number }"],
    [{ ann: { age: 1 }, bob: { age: 2 }, eve: { age: 3 } }, "{ [key: string]: { age: number } }"],
    [[{ "Due Date": "x" }, { "Due Date": "y" }], '{ "Due Date": string }[]'],
    [{ "Ann Lee": 1, "Bob Ray": 2 }, "{ [key: string]: number }"],
    [{ time: "t", wind_10m: 1 }, "{ time: string, wind_10m: number }"],
    [{ total: 1, cus_NffrFeUf: true, ok: true }, "{ total: number, ok: boolean, [key: string]: boolean }"],
  ])("gives keys and types %#", (returned, shape) => {
    expect(shapeOf(returned)).toBe(shape);
  });

  test.each([1, 9])("gives the keys of wide records %#", (length) => {
    const keys = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) =>
      `${letter}_${"field".repeat(length)}`.slice(0, 40),
    );
    expect(shapeOf({ items: [Object.fromEntries(keys.map((key) => [key, key]))] })).toContain(
      `${keys[15]}: string`,
    );
  });

  test("is short, for any value", () => {
    fc.assert(
      fc.property(value, (returned) => shapeOf(returned).length <= 1200),
      SEED,
    );
  });
});
