import { beforeAll, describe, expect, test } from "bun:test";
import { codeModeTool } from "../../src";
import { mcpTools } from "../../src/mcp";
import { resultOf } from "../support/sandbox";
import { fixture, resources, SLOW, sdks } from "./support";

describe.each(Object.entries(sdks))("arguments through SDK %s", (_, sdk) => {
  const { connect, use } = resources();
  let server;
  let tool;
  let asked = 0;
  beforeAll(async () => {
    server = await mcpTools(await connect(sdk, fixture()), { needsApproval: ["write"] });
    tool = use(codeModeTool({ tools: { server }, timeout: SLOW, approve: () => ++asked > 0 }));
  }, SLOW);

  test.each([
    ["new Map([['a', 1]])", "value.0.x is of type Map", "Object.fromEntries"],
    ["new Set([1])", "value.0.x is of type Set", "[...set]"],
    ["new Uint8Array(1)", "value.0.x is of type Uint8Array", "base64"],
    ["new Error('x')", "value.0.x is of type Error", "message"],
    ["/a/", "value.0.x is of type RegExp", "source"],
    ["10n", "value.0.x is of type BigInt", "digits"],
    ["NaN", "value.0.x is NaN", "finite"],
    ["-Infinity", "value.0.x is -Infinity", "finite"],
    ["new Date(NaN)", "value.0.x is an invalid Date", "valid one"],
    ["Object.assign([1], { next: 2 })", "value.0.x is an array with the field next", "[...array]"],
    ["Object.assign(Array(99).fill(1), { n: 2 })", "value.0.x is an array with the field n", "[...array]"],
    ["Object.assign([1, , 3], { next: 2 })", "value.0.x is an array with the field next", "[...array]"],
    ["(() => { const o = {}; o.self = o; return o })()", "value.0.x.self contains itself", "cycle"],
  ])("%s is refused before anyone is asked to approve it", async (source, fault, advice) => {
    const before = asked;
    const { error } = await tool.run(`return await server.write({ value: [{ x: ${source} }] })`);
    expect(error?.message).toContain(fault);
    expect(error.message).toContain(advice);
    expect(asked).toBe(before);
  });

  test("a Date, an undefined field and a shared part are sent", async () => {
    const code = `const o = { at: new Date(0), gone: undefined }; return await server.write({ value: [o, o] })`;
    const sent = { at: "1970-01-01T00:00:00.000Z" };
    expect(await resultOf(tool, code)).toStrictEqual({ wrote: [sent, sent] });
  });

  test("an undefined item goes as null, and a match as its items", async () => {
    const code = `return await server.write({ value: [[1, undefined], "ab".match(/a(x)?(b)/)] })`;
    expect(JSON.stringify(await resultOf(tool, code))).toBe('{"wrote":[[1,null],["ab",null,"b"]]}');
  });

  test("the host's own calls follow the same rules", async () => {
    const write = (value) => server.write.execute({ value }, { approved: true });
    expect(await write(new URL("https://example.com"))).toEqual({ wrote: "https://example.com/" });
    await expect(write(() => 1)).rejects.toThrow("value is of type Function");
  });

  test("size and depth have limits", () => {
    const parse = (value) => () => server.write.parse({ value });
    const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0);
    const mebibytes = (count) => Array(count).fill("x".repeat(2 ** 20));
    expect(parse(nested(511))).not.toThrow();
    expect(parse(nested(512))).toThrow("nested over 512 deep");
    expect(parse(mebibytes(64))).not.toThrow();
    expect(parse(mebibytes(65))).toThrow("over the limit");
  });
});
