import { describe, expect, test } from "bun:test";
import { RESERVED_GLOBALS } from "../../src/tools/reserved-names";
import { GUEST_MODULES } from "../../src/wire/guest-modules";
import { backends } from "../support/backends";
import { resultOf, sandboxes } from "../support/sandbox";

const { locale: _changesMethods, ...modules } = GUEST_MODULES;
const globals = Object.values(modules).flat();

test("no tool can take the name of a global", () => {
  expect(globals.filter((name) => !RESERVED_GLOBALS.has(name))).toEqual([]);
});

describe.each(backends)("%s", (backend) => {
  const make = sandboxes(backend);
  const tool = make({ poolSize: 1, timeout: 60_000 });
  const errorOf = async (code) => (await tool.run(code)).error;

  test("each global is there when it is named, or reached by a computed name", async () => {
    for (const name of globals) expect(await resultOf(tool, `return typeof ${name}`)).not.toBe("undefined");
    expect(await resultOf(tool, `return typeof globalThis["U" + "RL"]`)).toBe("function");
  });

  test("a program that names none gets none", async () => {
    expect(await resultOf(tool, `return globalThis.hasOwnProperty("U" + "RL")`)).toBe(false);
  });

  test("a local may shadow one, and a change to one ends with the run", async () => {
    expect(await resultOf(tool, `const URL = "text"; return URL`)).toBe("text");
    await resultOf(tool, "URL.prototype.toJSON = () => 0; return 1");
    expect(await resultOf(tool, `return new URL("a:b")`)).toBe("a:b");
  });

  test("a stream that one run leaves open does not reach the next", async () => {
    await resultOf(tool, "return new TextDecoder().decode(Uint8Array.of(0xc3), { stream: true })");
    expect(await resultOf(tool, "return new TextDecoder().decode(Uint8Array.of(0xa9))")).toBe("\ufffd");
  });

  test("two streams keep apart", async () => {
    const code = `const [a, b] = [new TextDecoder(), new TextDecoder()];
      a.decode(Uint8Array.of(0xc3), { stream: true });
      b.decode(Uint8Array.of(0xc2), { stream: true });
      return [a, b].map((decoder) => decoder.decode(Uint8Array.of(0xa9)))`;
    expect(await resultOf(tool, code)).toEqual(["é", "©"]);
  });

  test("all that they give or throw belongs to the program's own realm", async () => {
    const code = `const thrown = (act) => { try { act() } catch (error) { return error } };
      const url = new URL("a:b?c=d");
      return [
        URL, url, url.searchParams, [...url.searchParams][0], url.searchParams.keys(), atob, structuredClone([]),
        new TextEncoder().encode("é").buffer, new TextDecoder(), thrown(() => new URL("")), thrown(() => atob("!")),
        thrown(() => new TextDecoder("nope")), thrown(() => structuredClone(atob)),
      ].filter((value) => !(value instanceof Object)).length`;
    expect(await resultOf(tool, code)).toBe(0);
  });

  test("a URL and its parameters are returned and logged as their text", async () => {
    const code = `const url = new URL("https://a.example/?q=1");
      url.searchParams.set("r", "a b");
      log(url, url.searchParams);
      return { url, all: [url.searchParams] }`;
    const href = "https://a.example/?q=1&r=a+b";
    expect(await tool.run(code)).toMatchObject({
      result: { url: href, all: ["q=1&r=a+b"] },
      log: [`${href} q=1&r=a+b`],
    });
  });

  test("a URL and its parameters reach a tool as their text", async () => {
    const code = 'const to = new URL("a:b?c=1"); return await echo({ to, query: to.searchParams })';
    expect(await resultOf(tool, code)).toEqual({ to: "a:b?c=1", query: "c=1" });
  });

  test.each([
    [`new URL("/a")`, "TypeError", 'Invalid URL: "/a"'],
    [`new URLSearchParams(["ab"])`, "TypeError", "[name, value] pair"],
    [`btoa("天")`, "InvalidCharacterError", "TextEncoder"],
    [`atob("a-b_")`, "InvalidCharacterError", "base64url"],
    [`new TextDecoder().decode("text")`, "TypeError", "Uint8Array"],
    [`new TextDecoder("nope")`, "RangeError", "nope"],
    ["structuredClone({ a: [() => 1] })", "DataCloneError", "value.a[0] is a function"],
  ])("%s says what is wrong, on the program's line", async (expression, name, advice) => {
    const error = await errorOf(`const before = 1;\nconst value = ${expression};\nreturn value`);
    expect(error).toMatchObject({ kind: "thrown", name, line: 2, message: expect.stringContaining(advice) });
  });

  test("structuredClone moves what it is told to transfer", async () => {
    const code = `const { buffer } = Uint8Array.of(1, 2);
      return [new Uint8Array(structuredClone(buffer, { transfer: [buffer] })), buffer.detached]`;
    expect(await resultOf(tool, code)).toEqual([Uint8Array.of(1, 2), true]);
  });

  test.each(["fetch", "WebSocket", "require"])(
    "%s is undefined, and using it points to the tools",
    async (name) => {
      expect(await resultOf(tool, `return typeof ${name}`)).toBe("undefined");
      for (const use of [`${name}("x")`, `new ${name}("x")`, `globalThis.${name}("x")`]) {
        expect((await errorOf(`return ${use}`)).message).toContain("use the tools");
      }
    },
  );

  test("the limit on a tool's values does not bind text that stays inside", async () => {
    const code = `const text = "a".repeat(5000);
      return [new URL("a:" + text).pathname, new TextDecoder().decode(new TextEncoder().encode(text))]
        .map((copy) => copy === text)`;
    expect(await resultOf(make({ limits: { maxValueChars: 1000 } }), code)).toEqual([true, true]);
  });

  test("the copies made on the way are collected, and do not add up to the memory limit", async () => {
    const code = `const bytes = new Uint8Array(1e5).fill(97);
      let length = 0;
      for (let i = 0; i < 200; i++) length += new URL("a:" + new TextDecoder().decode(bytes)).pathname.length;
      return length`;
    expect(await resultOf(tool, code)).toBe(2e7);
  }, 60_000);
});
