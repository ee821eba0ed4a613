import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { DEFAULT_LIMITS } from "../../src";
import { decode, encode, mayUnfold } from "../../src/wire/codec";

const seeded = { seed: 20270103, numRuns: 1500 };
const roundTrip = (value) => decode(encode(value, "value", DEFAULT_LIMITS));

const anyValue = fc.anything({
  key: fc.oneof(fc.string(), fc.constantFrom("__proto__", "toJSON", "constructor", "0")),
  stringUnit: "binary",
  maxDepth: 4,
  withBigInt: true,
  withBoxedValues: true,
  withDate: true,
  withMap: true,
  withSet: true,
  withSparseArray: true,
  withTypedArray: true,
});

test("any value comes out as structuredClone would give it", async () => {
  await fc.assert(
    fc.property(anyValue, (value) => fc.stringify(roundTrip(value)) === fc.stringify(structuredClone(value))),
    seeded,
  );
});

test("dates and undefined keep their places in instances, lists and shared objects", () => {
  class Row {
    at = new Date(Number.NaN);
    seen = [[], [undefined, new Date(1)], { plain: [1] }];
  }
  const shared = { at: new Date(2) };
  const value = {
    rows: [
      new Row(),
      new (class {
        id = 1;
      })(),
    ],
    byKey: new Map([[shared, [shared, shared.at]]]),
  };
  const copy = roundTrip(value);
  expect(fc.stringify(copy)).toBe(fc.stringify(structuredClone(value)));
  const [[key, [again, at]]] = copy.byKey;
  expect([again === key, at === key.at]).toEqual([true, true]);
});

test.each([3, 300])("an array of %d with as many names as holes keeps both", (length) => {
  const array = Object.assign(
    Array.from({ length }, (_, id) => ({ id })),
    { total: 2 },
  );
  delete array[1];
  expect(Object.entries(roundTrip(array))).toEqual(Object.entries(array));
});

test("plain data is written as its JSON", async () => {
  await fc.assert(
    fc.property(fc.json(), (json) => {
      const text = JSON.stringify(JSON.parse(json));
      expect(encode(JSON.parse(text), "value", DEFAULT_LIMITS)).toBe(text);
    }),
    seeded,
  );
});

test("any graph keeps its edges", async () => {
  const containers = [
    [() => ({}), (node, i, to) => Reflect.set(node, `k${i}`, to), (node) => Object.values(node)],
    [() => [], (node, _, to) => node.push(to), (node) => node],
    [() => new Map(), (node, i, to) => node.set(i, to), (node) => [...node.values()]],
  ];
  const graph = fc.array(fc.tuple(fc.constantFrom(...containers), fc.array(fc.nat(), { maxLength: 4 })), {
    minLength: 1,
  });
  await fc.assert(
    fc.property(graph, (plan) => {
      const nodes = plan.map(([[make]]) => make());
      plan.forEach(([[, link], edges], from) => {
        for (const [i, to] of edges.entries()) link(nodes[from], i, nodes[to % nodes.length]);
      });
      const copies = roundTrip(nodes);
      const found = plan.map(([[, , read]], from) => read(copies[from]).map((to) => copies.indexOf(to)));
      expect(found).toEqual(plan.map(([, edges]) => edges.map((to) => to % nodes.length)));
    }),
    seeded,
  );
});

test("no text makes the decoder touch a prototype, or allocate more than its length", async () => {
  const tags =
    "object array json def ref Date Number BigInt RegExp box ArrayBuffer view Set Map Error sparse";
  const { node } = fc.letrec((tie) => ({
    leaf: fc.constantFrom(
      0,
      1,
      -1,
      2 ** 31,
      2 ** 32 - 1,
      true,
      false,
      null,
      "",
      "AAAA",
      "length",
      "polluted",
      "__proto__",
      "constructor",
      "Uint8Array",
      {},
      { a: 0 },
      JSON.parse('{"__proto__":0}'),
    ),
    tagged: fc
      .tuple(fc.constantFrom(...tags.split(" ")), fc.array(tie("node"), { maxLength: 5 }))
      .map(([tag, rest]) => [tag, ...rest]),
    node: fc.oneof({ maxDepth: 3 }, tie("leaf"), tie("tagged"), tie("tagged")),
  }));
  const shared = [Object.prototype, Array.prototype, Error.prototype, String.prototype, Number.prototype];
  const namesBefore = shared.map(Reflect.ownKeys);
  const residentBefore = process.memoryUsage.rss();
  let accepted = 0;
  for (const sample of await fc.sample(node, { ...seeded, numRuns: 30_000 })) {
    let value;
    try {
      value = decode(`!${JSON.stringify(sample)}`);
    } catch (error) {
      expect(error).toBeInstanceOf(Error);
      continue;
    }
    accepted++;
    if (Object(value) === value)
      expect(Object.hasOwn(Object.getPrototypeOf(value), "constructor")).toBe(true);
  }
  expect(accepted).toBeGreaterThan(1000);
  expect(shared.map(Reflect.ownKeys)).toEqual(namesBefore);
  expect(process.memoryUsage.rss() - residentBefore).toBeLessThan(2 ** 29);
});

test("only a value with holes or shared parts may unfold, however its tags are spelt", () => {
  const part = {};
  const textOf = (value) => encode(value, "value", DEFAULT_LIMITS);
  const texts = [["ref"], [undefined, new Date(0)], [part, part], Array(9)].map(textOf);
  expect([...texts, '!["sp\\u0061rse",9]'].map(mayUnfold)).toEqual([false, false, true, true, true]);
});
