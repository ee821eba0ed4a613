import { beforeAll, describe, expect, test } from "bun:test";
import { codeModeTool } from "../../src";
import { mcpTools } from "../../src/mcp";
import { fixture, PNG, resources, SLOW, sdks } from "./support";

const text = (...texts) => ({ content: texts.map((text) => ({ type: "text", text })) });
const picture = { type: "image", data: PNG, mimeType: "image/png" };
const file = { type: "resource", resource: { uri: "file:///a", mimeType: "image/png", blob: PNG } };
const link = { type: "resource_link", uri: "file:///a", name: "a" };
const embedded = { type: "resource", resource: { uri: "file:///log", text: "disk full" } };

describe.each(Object.entries(sdks))("results through SDK %s", (_, sdk) => {
  const { connect, use } = resources();
  let tool;
  beforeAll(async () => {
    const tools = { server: await mcpTools(await connect(sdk, fixture())) };
    tool = use(codeModeTool({ tools, timeout: SLOW }));
  }, SLOW);
  const run = (result) => tool.run(`return await server.reply(${JSON.stringify({ result })})`);

  test.each([
    ["a JSON object is parsed", text('{"items":[1]}'), { items: [1] }],
    ["a JSON array is parsed", text("\n [1, 2]"), [1, 2]],
    ["a number stays text", text("42"), "42"],
    ["empty text stays text", text(""), ""],
    ["text that only starts like JSON stays text", text("[FILE] a.txt"), "[FILE] a.txt"],
    ["a 64-bit id keeps its digits", text('{"id":9007199254740993}'), { id: "9007199254740993" }],
    ["the largest safe integer is a number", text("[9007199254740991]"), [9007199254740991]],
    ["several texts are joined", text("a", "天気"), "a\n天気"],
    ["several JSON texts are a list", text('{"n":1}', '{"n":2}'), [{ n: 1 }, { n: 2 }]],
    ["structured content wins", { ...text("prose"), structuredContent: { n: 1 } }, { n: 1 }],
    [
      "a 64-bit id in structured content keeps the digits that the text has",
      { ...text('{"id":9007199254740993}'), structuredContent: { id: 2 ** 53 } },
      { id: "9007199254740993" },
    ],
    [
      "a large number that loses no digits stays one",
      { ...text('{"bytes":25000000000000000}'), structuredContent: { bytes: 2.5e16 } },
      { bytes: 2.5e16 },
    ],
    [
      "other text is no source of digits",
      { ...text('{"id":9007199254740993}'), structuredContent: { id: 1 } },
      { id: 1 },
    ],
    ["no content is null", { content: [] }, null],
    ["other blocks are kept as they are", { content: [link] }, link],
  ])("%s", async (_, result, expected) => {
    const outcome = await run(result);
    expect(outcome.error).toBeUndefined();
    expect(outcome.result).toEqual(expected);
  });

  test.each([
    ["alone", { content: [picture] }],
    ["as a resource", { content: [file] }],
    ["as a resource beside structured content", { content: [file], structuredContent: { n: 1 } }],
    ["as a resource in structured content", { content: [file], structuredContent: { content: [file] } }],
    ["beside text", { content: [...text("Look").content, picture] }],
    ["beside structured content", { content: [picture], structuredContent: { n: 1 } }],
    ["repeated in structured content", { content: [picture], structuredContent: { content: [picture] } }],
  ])("an image %s is one attachment, and stays out of the text", async (_, result) => {
    const reply = tool.reply(await run(result));
    expect(reply.images).toEqual([picture]);
    expect(reply.text).not.toContain(PNG);
  });

  test("input that holds one part millions of times is refused before it is written out", async () => {
    const { error } = await tool.run("await server.reply({ result: Array(2000).fill(Array(2000).fill(0)) })");
    expect(error).toMatchObject({ kind: "limit", message: expect.stringContaining("many times") });
  });

  test("isError throws the server's text", async () => {
    const result = { ...text("No such", "row"), isError: true };
    const code = `try { await server.reply(${JSON.stringify({ result })}) } catch (e) { return [e instanceof Error, e.message] }`;
    expect((await tool.run(code)).result).toEqual([true, "No such\nrow"]);
    expect((await run({ content: [], isError: true })).error.message).toContain("gave no reason");
  });

  test.each([
    ["an embedded resource", { content: [embedded] }, "disk full"],
    ["text and a resource", { content: [...text("Failed").content, embedded] }, "Failed\ndisk full"],
    ["structured content", { content: [], structuredContent: { code: 28 } }, '{"code":28}'],
    [
      "structured content beside blanks",
      { ...text("", " "), structuredContent: { code: 28 } },
      '{"code":28}',
    ],
    ["a link", { content: [link] }, "file:///a"],
  ])("isError gives the reason in %s", async (_, result, reason) => {
    expect((await run({ ...result, isError: true })).error.message).toEndWith(reason);
  });
});
