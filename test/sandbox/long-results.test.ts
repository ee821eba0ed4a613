import { describe, expect, test } from "bun:test";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";

const rows = (length) => Array.from({ length }, (_, id) => ({ id, name: `row ${id} é漢`, tags: [[id]] }));
const endingIn = (last) => [...rows(3000), last];

const LONG_RESULTS = {
  "a list": () => rows(3000),
  "a list past what is sent unchecked": () => rows(30_000),
  "a list that fits one portion": () => rows(64),
  "a list of lists": () => rows(3000).map(({ id }) => [[id], []]),
  "a list of numbers": () => Array.from({ length: 20_000 }, (_, n) => n / 3),
  "a list among other fields": () => ({ total: 1, items: rows(3000), more: rows(3000), next: null }),
  "a list deep inside": () => ({
    ok: true,
    data: { few: [1], users: { nodes: rows(3000), end: "x" }, n: 1 },
  }),
  "a list behind a getter": () => ({
    get items() {
      return rows(3000);
    },
  }),
  "a list named __proto__": () => ({ ["__proto__"]: rows(3000) }),
  "a Date at the end": () => endingIn(new Date(5)),
  "undefined at the end": () => endingIn(undefined),
  "-0 at the end": () => endingIn(-0),
  "a Date beside the list": () => ({ items: rows(3000), at: new Date(5) }),
  "a named property": () => Object.assign(rows(3000), { count: 3000 }),
  "a hole at the end": () => Object.assign(rows(3000), { length: 3001 }),
};

describe.each(backends)("a tool's long result on %s", (backend) => {
  const make = sandboxes(backend);
  const giving = (value, options = {}) => make({ ...options, tools: { get: plain(() => value) } });

  test.each(Object.keys(LONG_RESULTS))("arrives whole: %s", async (name) => {
    const value = LONG_RESULTS[name]();
    const result = await resultOf(giving(value), "return await get()");
    expect(result).toStrictEqual(value);
    expect(Object.keys(result)).toEqual(Object.keys(value));
  });

  test.each(["", "!", '\ufeff\0"\\n\r\n é漢😀', "\ud800"])("a text of %j arrives as it is", async (piece) => {
    for (const text of [piece, piece.repeat(120_000)])
      expect((await resultOf(giving(text), "return await get()")) === text).toBe(true);
  });

  test("keeps references between its ends, and to what holds it", async () => {
    const items = rows(3000);
    const tool = giving(items);
    items.push(items[0]);
    expect(await resultOf(tool, "const list = await get(); return list[0] === list[3000]")).toBe(true);
    items[3000] = items;
    expect(await resultOf(tool, "const list = await get(); return list === list[3000]")).toBe(true);
    const page = { first: items[2999], items: items.slice(0, 3000) };
    expect(await resultOf(giving(page), "const p = await get(); return p.first === p.items[2999]")).toBe(
      true,
    );
  });

  test("keeps a reference to an object on the way to the list", async () => {
    const data = { items: rows(3000) };
    data.items[2999].owner = data;
    const code = "const { data } = await get(); return data === data.items[2999].owner";
    expect(await resultOf(giving({ data }), code)).toBe(true);
  });

  test("parallel calls each get their own", async () => {
    const tool = make({ tools: { get: plain(async (length) => rows(await length)) } });
    const lengths = [5000, 3, 2000, 70];
    expect(await resultOf(tool, `return Promise.all([${lengths}].map((n) => get(n)))`)).toEqual(
      lengths.map(rows),
    );
  });

  test("an item that cannot cross fails the call, with its path", async () => {
    const { error } = await giving({ items: endingIn({ run() {} }) }).run("return await get()");
    expect(error.message).toContain("result.items[3000].run is a function");
  });

  test.each([[rows(3000)], [{ items: rows(3000) }]])("meets the limits exactly, case %#", async (value) => {
    const exact = {
      maxValueChars: JSON.stringify(value).length,
      maxValueDepth: Array.isArray(value) ? 4 : 5,
    };
    for (const [name, limit] of Object.entries(exact)) {
      expect(await kindOf(giving(value, { limits: { [name]: limit } }), "await get(); return 1")).toBe("ok");
      expect(await kindOf(giving(value, { limits: { [name]: limit - 1 } }), "await get(); return 1")).toBe(
        "limit",
      );
    }
  });

  test("one far over the size limit is refused before it fills the memory", async () => {
    const tool = giving(rows(500_000), { memoryLimit: 16, timeout: 30_000 });
    expect(await kindOf(tool, "await get(); return 1")).toBe("limit");
  }, 30_000);
});
