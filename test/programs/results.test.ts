import { describe, expect, test } from "bun:test";
import { image } from "../../src";
import { DEFAULT_LIMITS } from "../../src/code-mode/limits";
import { backends } from "../support/backends";
import { plain, sandboxes } from "../support/sandbox";

const CAP = DEFAULT_LIMITS.maxReplyChars;
const PIXELS = Uint8Array.from({ length: 300 }, (_, i) => i);
const BASE64 = PIXELS.toBase64();
const tools = {
  list: plain(() => [1, 2]),
  screenshot: plain(() => ({ title: "Home", shot: image(PIXELS, "image/png") })),
};

describe.each(backends)("%s", (backend) => {
  const make = sandboxes(backend);
  const tool = make({ tools });
  const replyTo = async (code) => {
    const text = await tool.handler({ code });
    expect(text.length).toBeLessThanOrEqual(CAP);
    return JSON.parse(text);
  };

  test("a program that returns nothing gets a note", async () => {
    expect(await replyTo("const rows = await list()")).toMatchObject({
      ok: true,
      note: expect.stringContaining("returned nothing"),
    });
  });

  test.each([
    ["null", null],
    ["false", false],
    ["''", ""],
    ["{ a: echo(1) }", { a: 1 }],
    ["[1, 2].map(async (n) => ({ n: echo(n) }))", [{ n: 1 }, { n: 2 }]],
    ["new Map([['a', echo(1)]])", { Map: [["a", 1]] }],
    ["new Set([1])", { Set: [1] }],
    ["Array(2)", { length: 2 }],
    ["Object.assign([], { 0: 1, 23: 2 })", { 0: 1, 23: 2 }],
    ["Array(50).fill(1, 20)", [...Array(20).fill("[undefined]"), ...Array(30).fill(1)]],
    ["Array(1e9).fill(1, 0, 1)", { 0: 1, length: 1e9 }],
    ["-(1n << 65536n)", `-0x1${"0".repeat(16384)}n`],
    ["2n ** 64n", "18446744073709551616n"],
    ["[new Date(0), new Date(NaN)]", ["1970-01-01T00:00:00.000Z", "Invalid Date"]],
    ["new RangeError('x', { cause: 1 })", { name: "RangeError", message: "x", cause: 1 }],
    [
      "new AggregateError([new Error('a'), 2], 'm')",
      { name: "AggregateError", message: "m", errors: [{ name: "Error", message: "a" }, 2] },
    ],
    ["Uint8Array.of(0, 255)", { Uint8Array: [0, 255] }],
    ["Uint8Array.of(7).buffer", { ArrayBuffer: [7] }],
    ["[NaN, -Infinity, /a/g]", ["NaN", "-Infinity", "/a/g"]],
    ["{ guessed: {}.wrong }", { guessed: "[undefined]" }],
    ["JSON.parse('{\"__proto__\":1n}'.replace('n', ''))", JSON.parse('{"__proto__":1}')],
    ["((a) => (a.b.push(a.b), a))({ b: [] })", { b: ["[circular: result.b]"] }],
    ["((a) => [a, a])({ n: 1n })", [{ n: "1n" }, { n: "1n" }]],
  ])("%s reaches the model", async (expression, result) => {
    expect(await replyTo(`return ${expression}`)).toEqual({ ok: true, result });
  });

  test("a getter in the result makes no call, since it is read more than once", async () => {
    const { error, toolCalls } = await tool.run("return { get rows() { return list() } }");
    expect([error.message, toolCalls]).toEqual([expect.stringContaining("Call it before you return"), []]);
  });

  test("a message that is cut says so", async () => {
    const loud = plain(() => Promise.reject(new Error("x".repeat(1e5))));
    for (const code of ["throw new Error('x'.repeat(1e5))", "await loud()"])
      expect((await make({ tools: { loud } }).run(code)).error.message).toEndWith("x…");
  });

  test.each([() => require("./absent"), () => import("./absent")])(
    "a handler's failed import names no file of the host's: %p",
    async (load) => {
      const { error } = await make({ tools: { load: plain(load) } }).run("await load()");
      expect(error.message).toBe("Cannot find module './absent'");
    },
  );

  test("an image in a large result has its placeholder's shape", async () => {
    const page = plain(() => ({ text: "x".repeat(5000), shot: image(PIXELS, "image/png") }));
    const reply = await make({ tools: { page } }).handler({ code: "await page(); throw 1" });
    expect(JSON.parse(reply.text).calls[0].returned).toBe(
      "{ text: string, shot: { type: string, mimeType: string, attached: boolean } }",
    );
  });

  test("a long string is cut, and the host still gets all of it", async () => {
    const code = 'return { s: "a".repeat(1e5), done: true }';
    const { result } = await replyTo(code);
    const [, kept, missing] = /^(a+)…\[(\d+) more characters\]$/.exec(result.s);
    expect([result.done, kept.length + Number(missing)]).toEqual([true, 1e5]);
    expect(kept.length).toBeGreaterThan(CAP * 0.9);
    expect((await tool.run(code)).result.s).toHaveLength(1e5);
  });

  test("a long list keeps whole rows, and the fields after it", async () => {
    const { result } = await replyTo(
      "return { rows: Array.from({ length: 5000 }, (_, id) => ({ id, name: 'n' + id })), next: 'cursor' }",
    );
    const rows = result.rows.slice(0, -1);
    expect(rows).toEqual(rows.map((_, id) => ({ id, name: `n${id}` })));
    expect([result.rows.at(-1), result.next]).toEqual([`…[${5000 - rows.length} more items]`, "cursor"]);
  });

  test("a text of exactly the cap is whole, and one character more is cut", async () => {
    const fits = CAP - '{"ok":true,"result":""}'.length;
    expect((await replyTo(`return "a".repeat(${fits})`)).result).toBe("a".repeat(fits));
    expect((await replyTo(`return "a".repeat(${fits + 1})`)).result).toEndWith("more characters]");
  });

  test("a long log keeps both ends, and gives way to the result", async () => {
    const { log, result } = await replyTo(
      "for (let i = 0; i < 3000; i++) log('line ' + i); return 'r'.repeat(1e4)",
    );
    expect([log[0], log.at(-1), result.length]).toEqual(["line 0", "line 2999", 1e4]);
    expect(log).toContain(`…[${3000 - log.length + 1} more lines]`);
  });

  test("a line that the log cut says so, even where it alone would fit the reply", async () => {
    const { log } = await replyTo("log('a'.repeat(5e4)); log('b'.repeat(1e5))");
    expect(log.at(-1)).toContain("cut the rest from that line");
  });

  test.each([
    ["'x'.repeat(1e6)", /cut the rest from that line/],
    ["Array.from({ length: 20000 }, (_, id) => ({ id }))", /cut 1\d{4} more items from that line/],
  ])("a line that the log and the reply both cut shows both cuts: %s", async (value, earlier) => {
    expect((await replyTo(`log(${value})`)).log).toEqual([
      expect.stringMatching(/more characters\]$/),
      expect.stringMatching(earlier),
    ]);
  });

  test("200 calls with large arguments give a short text and a whole trace", async () => {
    const run = await tool.run("for (let i = 0; i < 200; i++) await echo('x'.repeat(5000)); return 1");
    expect(tool.reply(run)).toBe('{"ok":true,"result":1}');
    expect(run.toolCalls.map(({ args }) => args[0].length)).toEqual(Array(200).fill(5000));
  });

  test.each(["return screenshot()", "log(await screenshot())", "await screenshot(); throw new Error('x')"])(
    "%j gives an image, and no base64 text",
    async (code) => {
      const { text, images } = await tool.handler({ code });
      expect(images).toEqual([{ type: "image", mimeType: "image/png", data: BASE64 }]);
      expect(text).not.toContain(BASE64.slice(0, 16));
    },
  );
});

describe("image", () => {
  test.each([
    ["bytes", PIXELS],
    ["an ArrayBuffer", PIXELS.buffer],
    ["part of a buffer", Uint8Array.of(9, ...PIXELS, 9).subarray(1, -1)],
    ["base64", BASE64],
    ["base64 in lines", BASE64.replace(/.{76}/g, "$&\r\n")],
  ])("takes %s", (_, data) => {
    expect(image(data, "IMAGE/PNG").attachment).toEqual({
      type: "image",
      mimeType: "image/png",
      data: BASE64,
    });
  });

  test.each([
    [PIXELS, "png", "media type"],
    [PIXELS, undefined, "media type"],
    ["", "image/png", "no data"],
    ["./shot.png", "image/png", "not base64"],
    [[1, 2], "image/png", "needs a Uint8Array"],
  ])("refuses bad input %#", (data, mimeType, message) => {
    expect(() => image(data, mimeType)).toThrow(message);
  });
});
