import { describe, expect, test } from "bun:test";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { codeModeTool } from "../../src";
import { mcpTools } from "../../src/mcp";
import { sdks } from "./support";

const named = (name, fields = {}) => ({ name, inputSchema: { type: "object" }, ...fields });

describe.each(["1.x", "2.x"])("listing through SDK %s", (version) => {
  async function clientOf(list?) {
    const server = new Server({ name: "paged", version: "1" }, { capabilities: list ? { tools: {} } : {} });
    if (list) {
      server.setRequestHandler(ListToolsRequestSchema, ({ params }) => list(params?.cursor));
      server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
        content: [{ type: "text", text: params.name }],
      }));
    }
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = sdks[version].create();
    await Promise.all([server.connect(far), client.connect(near)]);
    return client;
  }
  const namesOf = async (list?) => Object.keys(await mcpTools(await clientOf(list)));
  const toolsOf = async (tools, options?) => mcpTools(await clientOf(() => ({ tools })), options);

  test("a time field takes a Date and all of ISO 8601, and still prints its own format", async () => {
    const field = (format) => ({ type: "string", format });
    const properties = { at: field("date-time"), time: field("time"), span: field("duration") };
    const { a } = await toolsOf([named("a", { inputSchema: { type: "object", properties } })]);
    const local = { at: "2030-01-31T09:00:00", time: "09:00:00", span: "PT1.5S" };
    expect(a.parse(local)).toEqual(local);
    expect(a.parse({ at: new Date(0) })).toEqual({ at: "1970-01-01T00:00:00.000Z" });
    expect(() => a.parse({ at: "tomorrow" })).toThrow('string (date-time) like "2030');
    expect(a.tsSignature).not.toContain("iso");
  });

  test("a misspelt option throws, since the tools would run unasked", async () => {
    await expect(toolsOf([named("a")], { needApproval: true })).rejects.toThrow('option "needApproval"');
  });

  test("follows 200 pages", async () => {
    const names = await namesOf((cursor = "0") => ({
      tools: [named(`t${cursor}`)],
      nextCursor: cursor === "199" ? undefined : String(Number(cursor) + 1),
    }));
    expect(names).toEqual(Array.from({ length: 200 }, (_, index) => `t${index}`));
  });

  test("follows an empty cursor, and stops if it leads back to the start", async () => {
    const onward = (cursor) =>
      cursor === "" ? { tools: [named("b")] } : { tools: [named("a")], nextCursor: "" };
    const back = (cursor) =>
      cursor ? { tools: [named("b")], nextCursor: "" } : { tools: [named("a")], nextCursor: "2" };
    expect(await namesOf(onward)).toEqual(["a", "b"]);
    expect(await namesOf(back)).toEqual(["a", "b"]);
  });

  test("refuses a list that goes round in circles", async () => {
    await expect(namesOf(() => ({ tools: [named("a")], nextCursor: "x" }))).rejects.toThrow("does not end");
  });

  test("a server without tools gives an empty namespace", async () => {
    expect(await namesOf()).toEqual([]);
  });

  test("says so if the client is not connected, or is no client", async () => {
    await expect(mcpTools(sdks[version].create())).rejects.toThrow("not connected");
    await expect(mcpTools({})).rejects.toThrow("needs a connected Client");
  });

  test("a bad schema loses no tool, and a result that breaks its schema is kept", async () => {
    const tools = await toolsOf([
      named("dangling", { outputSchema: { type: "object", properties: { a: { $ref: "#/$defs/gone" } } } }),
      named("untyped", { inputSchema: {} }),
      named("bare", { inputSchema: undefined }),
      named("strict", { outputSchema: { type: "object", required: ["n"] } }),
    ]);
    const results = await Promise.all(Object.values(tools).map((tool) => tool.execute({})));
    expect(results).toEqual(["dangling", "untyped", "bare", "strict"]);
  });

  test("awkward names are each callable", async () => {
    const names = ["get-user", "get_user", "delete", "2fa", "查询", "__proto__", "handler"];
    await using tool = codeModeTool({ tools: { s: await toolsOf(names.map((name) => named(name))) } });
    const shown = [...tool.description.matchAll(/^ *([^\s(]+)\(input/gm)].map(([, name]) => `s.${name}({})`);
    expect((await tool.run(`return await Promise.all([${shown}])`)).result).toEqual(names);
  });

  test.each([
    [undefined, []],
    [true, ["read", "add", "drop", "silent"]],
    ["destructive", ["drop", "silent"]],
    [["add"], ["add"]],
    [({ annotations }) => !annotations?.readOnlyHint, ["add", "drop", "silent"]],
  ])("needsApproval: %p", async (needsApproval, expected) => {
    const listed = [
      named("read", { annotations: { readOnlyHint: true } }),
      named("add", { annotations: { destructiveHint: false } }),
      named("drop", { annotations: { destructiveHint: true } }),
      named("silent"),
    ];
    const tools = await toolsOf(listed, { needsApproval });
    expect(Object.keys(tools).filter((name) => tools[name].needsApproval)).toEqual(expected);
    expect(tools.read.annotations).toEqual({ readOnlyHint: true });
  });

  test("a misspelt name in needsApproval throws", async () => {
    await expect(toolsOf([named("drop")], { needsApproval: ["dorp"] })).rejects.toThrow('"dorp"');
  });
});
