import { describe, expect, test } from "bun:test";
import { backends } from "../support/backends";
import { plain, resultOf, sandboxes } from "../support/sandbox";

const SAMPLES = [
  "undefined",
  "NaN",
  "-0",
  "-Infinity",
  "-(2n ** 80n)",
  "new Date(5)",
  "/a\\/[b]/giu",
  '"\\ud800 \\0 é 漢 😀"',
  'new Map([[{ k: 1 }, new Set([1n, "a"])]])',
  "Uint8Array.of(0, 255)",
  "Float64Array.of(1.5, NaN)",
  "BigInt64Array.of(-1n)",
  "new ArrayBuffer(3)",
  "[1, , 3]",
  "Object.assign([1], { extra: 2 })",
  "({ a: undefined, b: [[undefined], [1]] })",
  'JSON.parse(\'{"__proto__":{"x":1},"toJSON":2}\')',
  'new RangeError("far")',
  'Object("boxed")',
];

describe.each(backends)("values on %s", (backend) => {
  const make = sandboxes(backend);
  const tool = make();

  test.each(SAMPLES)("%s crosses both ways", async (source) => {
    const expected = new Function(`return ${source}`)();
    const { result, toolCalls } = await tool.run(`return await echo(${source})`);
    expect(toolCalls[0].args[0]).toStrictEqual(expected);
    expect(result).toStrictEqual(expected);
  });

  test("cycles and shared references keep their identity", async () => {
    const code = `const row = { n: 1 }; const bytes = new Uint8Array(2); const map = new Map();
      const v = { a: row, b: [row], bytes, buffer: bytes.buffer, map }; v.self = v; map.set("map", map);
      const e = await echo(v);
      return [e.a === e.b[0], e.self === e, e.bytes.buffer === e.buffer, e.map.get("map") === e.map, e.bytes instanceof Uint8Array]`;
    expect(await resultOf(tool, code)).toEqual([true, true, true, true, true]);
  });

  test("a value many times the ring's size crosses whole", async () => {
    expect(await resultOf(tool, 'const s = "é漢x".repeat(5e5); return (await echo(s)) === s')).toBe(true);
  });

  test("a pooled Buffer brings only its own bytes", async () => {
    const pooled = make({ tools: { read: plain(() => Buffer.from("secret-hi").subarray(7)) } });
    expect(await resultOf(pooled, "return [...new Uint8Array((await read()).buffer)]")).toEqual([104, 105]);
  });

  test("what cannot cross is an error that gives its path", async () => {
    const giving = make({
      tools: {
        give: plain(() => ({ rows: [{ run() {} }] })),
        url: plain(() => ({ at: new URL("http://a/") })),
      },
    });
    const messageOf = async (code) => (await giving.run(code)).error?.message;
    expect(await messageOf("return await give()")).toContain("result.rows[0].run is a function");
    expect(await messageOf("return await url()")).toContain("result.at is an instance of URL");
    expect(await messageOf("return await echo({ a: [Symbol()] })")).toContain(
      "echo: arguments[0].a[0] is a symbol",
    );
    expect(await messageOf("return await echo({ a: echo(1) })")).toContain(
      "arguments[0].a is a Promise (await it first)",
    );
    expect(await messageOf('return new Map([["k", new WeakMap()]])')).toContain(
      'result.get("k") is an instance of WeakMap',
    );
    expect(await messageOf("return { m: new (class { #n = 1; get n() { return this.#n } })() }")).toContain(
      "result.m is an instance whose fields are all private",
    );
  });

  test.each([
    "new (class { #n = 1; read() { return this.#n } })()",
    "new (class extends class { get n() { return 1 } } {})()",
    "new (class { [Symbol()] = 1 })()",
  ])("%s does not cross as an empty object", async (instance) => {
    expect((await tool.run(`return { m: ${instance} }`)).error?.message).toContain(
      "result.m is an instance whose fields are all private",
    );
  });

  test.each([
    "toJSON() { return { name: this.name, n: this.#n } }",
    "get n() { return this.#n } toJSON() { return { name: this.name, n: this.n } }",
  ])("an instance with a public and a private field crosses by %s", async (members) => {
    const code = `const stats = new (class { #n = 3; name = "a"; ${members} })(); return [stats, await echo(stats)]`;
    expect(await resultOf(tool, code)).toEqual(Array(2).fill({ name: "a", n: 3 }));
  });

  test("an inherited toJSON counts too, and one that gives the instance does not", async () => {
    const code = `class A { #n = 3; get n() { return this.#n } toJSON() { return this.n } }
      class B extends A { name = "a" }
      class C extends B { toJSON() { return this } }
      return [new B(), new C()]`;
    expect(await resultOf(tool, code)).toEqual([3, { name: "a" }]);
    const hidden = "return new (class { #n = 1; toJSON() { return this } })()";
    expect((await tool.run(hidden)).error.message).toContain("whose fields are all private");
  });

  test("an instance with no state crosses as an empty object", async () => {
    expect(await resultOf(tool, "return new (class { isEmpty() { return !this.name } })()")).toEqual({});
  });

  test("a helper on Array.prototype does not make arrays costly", async () => {
    const code =
      "Array.prototype.sum = () => 0; return (await echo(Array.from({ length: 3e5 }, (_, i) => i))).length";
    expect(await resultOf(tool, code)).toBe(3e5);
  });

  test("50,000 rows with dates go in and out within the default memory", async () => {
    const rows = Array.from({ length: 50_000 }, (_, id) => ({ id, name: `name ${id}`, at: new Date(id) }));
    const giving = make({ timeout: 60_000, tools: { rows: plain(() => rows) } });
    expect(await resultOf(giving, "return await rows()")).toEqual(rows);
  });

  test("promises in the result are settled, at any depth", async () => {
    expect(
      await resultOf(
        tool,
        "const p = echo(1); return { a: p, b: [p, sleep(5, 2).then((n) => ({ c: echo(n) }))] }",
      ),
    ).toEqual({ a: 1, b: [1, { c: 2 }] });
    expect((await tool.run("return { a: fail() }")).error?.message).toBe("boom");
    expect((await tool.run("return [new Promise(() => {})]")).error?.kind).toBe("deadlock");
  });

  test.each([
    ["by name", "Float32Array = Uint8Array = DataView = 0"],
    [
      "unnamed",
      "for (const name of Object.getOwnPropertyNames(globalThis)) if (/View|.Array/.test(name)) delete globalThis[name]",
    ],
    [
      "through a value",
      "const bytes = await floats(); bytes.__proto__.__proto__.__defineGetter__('buffer', () => 0)",
    ],
    ["round them", "Symbol = Object = Reflect = 0"],
  ])("binary data crosses after its builtins are overwritten %s", async (_, code) => {
    const floats = Float32Array.of(1.5);
    const tool = make({ tools: { floats: plain(() => floats) } });
    await tool.run("return 1");
    expect(await resultOf(tool, `${code}; return await floats()`)).toEqual(floats);
  });

  test("a large Set fits the default memory", async () => {
    const code = "const ids = new Set(); for (let i = 0; i < 3e5; i++) ids.add(i); return ids";
    expect((await resultOf(make({ timeout: 20_000 }), code)).size).toBe(3e5);
  }, 30_000);

  test("overwritten builtins neither break nor forge the bridge", async () => {
    const code = `const value = { list: [1, [2], { d: new Date(5) }], map: new Map([[1, Uint8Array.of(7)]]), set: new Set([/x/]) };
      value.again = value.list;
      const { defineProperty, getOwnPropertyNames, getPrototypeOf } = Object;
      const trap = () => { throw "trapped" };
      const owners = [JSON, Reflect, Object, Array, Promise, Uint8Array, ArrayBuffer, getPrototypeOf(Uint8Array.prototype), Object.prototype,
        Array.prototype, Function.prototype, String.prototype, Map.prototype, Set.prototype, Date.prototype, Promise.prototype, Uint8Array.prototype];
      const names = owners.map(getOwnPropertyNames);
      for (let i = 0; i < owners.length; i++) for (let j = 0; j < names[i].length; j++) {
        if (names[i][j] !== "constructor" && names[i][j] !== "length") try { defineProperty(owners[i], names[i][j], { value: trap }) } catch {}
      }
      Array.prototype[Symbol.iterator] = trap;
      Array.prototype[Symbol.isConcatSpreadable] = false; defineProperty(Array, Symbol.species, { get: trap });
      defineProperty(Array.prototype, 0, { get: trap, set: trap });
      Object.prototype.toJSON = () => "forged"; Object.prototype.get = trap; Object.prototype.instead = 1;
      JSON = Map = Set = Date = Error = Promise = Uint8Array = RegExp = Object = Array = 0;
      log("still", { logs: 1 });
      let message; try { await fail() } catch (e) { message = e.message }
      return { back: await echo(value), message, long: await long() };`;
    const list = [1, [2], { d: new Date(5) }];
    const long = { rows: Array.from({ length: 3000 }, (_, n) => [n, "some text"]) };
    expect(await make({ tools: { long: plain(() => long) } }).run(code)).toMatchObject({
      result: {
        long,
        back: { list, again: list, map: new Map([[1, Uint8Array.of(7)]]), set: new Set([/x/]) },
        message: "boom",
      },
      log: ['still {"logs":1}'],
    });
  });
});
