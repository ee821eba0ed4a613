import { describe, expect, test } from "bun:test";
import { ToolSearch } from "../../src";
import { ask, numbered, tool } from "./tools";

const tools = [
  tool("send_mail", "Sends a letter.", { to: { type: "string" } }, { handler() {}, secret: "s" }),
  tool("get_weather", "The forecast for a city."),
  tool("ping", "Checks a host."),
];
const promoted = (search) => search.promotedTools().map(({ name }) => name);

describe("promotion", () => {
  test("a tool is dispatchable only once found", async () => {
    const search = new ToolSearch(tools);
    expect(search.toolByName("send_mail")).toBeUndefined();
    expect(await ask(search, { query: "letter" })).toEqual({
      matched: 1,
      tools: [tool("send_mail", "Sends a letter.", { to: { type: "string" } })],
    });
    expect(search.toolByName("send_mail")).toBe(tools[0]);
    expect([search.isPromoted("send_mail"), search.isPromoted("ping")]).toEqual([true, false]);
    expect(new ToolSearch(tools).isPromoted("send_mail")).toBe(false);
  });

  test("the promoted list only grows at its end", async () => {
    const search = new ToolSearch(tools);
    await search.execute({ query: "ping" });
    await search.execute({ names: ["send_mail", "ping"] });
    expect([search.promote("get_weather"), search.promote("ping")]).toEqual([true, true]);
    expect(promoted(search)).toEqual(["ping", "send_mail", "get_weather"]);
  });

  test("saved names restore a conversation", async () => {
    const first = new ToolSearch(tools);
    await first.execute({ names: ["ping", "send_mail"] });
    const second = new ToolSearch(tools);
    for (const name of promoted(first)) second.promote(name);
    expect(second.promotedTools()).toEqual([tools[2], tools[0]]);
    expect(second.toolByName("ping")).toBe(tools[2]);
  });

  test.each(["absent", "__proto__", "tool_search"])("%s cannot be promoted", (name) => {
    const search = new ToolSearch(tools);
    expect(search.promote(name)).toBe(false);
    expect(search.toolByName(name)).toBeUndefined();
  });

  test("eight names fit, and a note gives the ninth", async () => {
    const names = numbered(9).map(({ name }) => name);
    const search = new ToolSearch(numbered(20));
    expect(await ask(search, { names: names.slice(0, 8) })).not.toHaveProperty("note");
    expect(await ask(search, { names })).toMatchObject({
      matched: 8,
      note: expect.stringContaining("tool_8"),
    });
    expect(promoted(search)).toEqual(names.slice(0, 8));
    expect((await ask(search, { query: "widget" })).matched).toBe(8);
  });
});

describe("requests", () => {
  test.each([
    [undefined, "Nothing to search for"],
    [null, "Nothing to search for"],
    [{ query: " ", names: [""] }, "Nothing to search for"],
    [{ q: "mail" }, '{ "query"'],
    [42, "must be an object"],
    [{ query: 1 }, '"query" must be a string'],
    [{ names: "ping" }, '"names" must be an array'],
    [{ query: "ping", names: [1] }, '"names" must be an array'],
    [{ query: "xylophone" }, "No tool matched"],
    [{ query: "?!" }, "No tool matched"],
    [{ names: ["get_wether"] }, "Did you mean get_weather?"],
  ])("%j promotes nothing and says why", async (input, note) => {
    const search = new ToolSearch(tools);
    expect(await ask(search, input)).toEqual({ matched: 0, tools: [], note: expect.stringContaining(note) });
    expect(promoted(search)).toEqual([]);
  });

  test("null stands for a field left out", async () => {
    expect((await ask(new ToolSearch(tools), { query: "ping", names: null })).matched).toBe(1);
    expect((await ask(new ToolSearch(tools), { query: null, names: ["ping"] })).matched).toBe(1);
  });

  test("names come before the query's matches, and unknown ones are reported", async () => {
    const reply = await ask(new ToolSearch(tools), { query: "forecast", names: ["ping", "zzz"] });
    expect(reply.tools.map(({ name }) => name)).toEqual(["ping", "get_weather"]);
    expect(reply.note).toContain("No tool is named zzz");
  });

  test("a request may have 100,000 characters", async () => {
    const search = new ToolSearch(tools);
    expect((await ask(search, { query: " ping".padStart(100_000, "zq ") })).matched).toBe(1);
    expect((await ask(search, { query: " ping".padStart(100_001, "zq ") })).note).toContain("100000");
  });

  test("a schema that is not JSON does not spoil the reply", async () => {
    const cyclic = tool("ping_loop");
    cyclic.parameters.properties.self = cyclic.parameters;
    const reply = await ask(new ToolSearch([...tools, cyclic]), { query: "ping" });
    expect(reply).toMatchObject({ matched: 2, note: expect.stringContaining("ping_loop") });
  });
});

describe("construction", () => {
  test("it is a tool itself", () => {
    const search = new ToolSearch(tools);
    expect(search.name).toBe("tool_search");
    expect(Object.keys(search.parameters.properties)).toEqual(["query", "names"]);
  });

  test("it keeps its own list of the tools", async () => {
    const list = [...tools];
    const search = new ToolSearch(list);
    list.length = 0;
    expect(search.hasDeferred()).toBe(true);
    expect(search.deferredTools()).toEqual(tools);
    expect(() => search.deferredTools().pop()).toThrow(TypeError);
    expect((await ask(search, { query: "ping" })).matched).toBe(1);
  });

  test("with no tools it finds none", async () => {
    const search = new ToolSearch([]);
    expect(search.hasDeferred()).toBe(false);
    expect((await ask(search, { query: "ping" })).matched).toBe(0);
  });

  test("it refuses bad tools and options", () => {
    expect(() => new ToolSearch([tool("tool_search")])).toThrow("reserved");
    expect(() => new ToolSearch([...tools, tool("ping")])).toThrow('Duplicate tool name "ping"');
    expect(() => new ToolSearch([{ description: "d" }])).toThrow("has no name");
    expect(() => new ToolSearch(tools, { rank: [] })).toThrow("rank must be a function");
  });
});

describe("the rank hook", () => {
  const rankedBy = async (rank, query) => {
    const search = new ToolSearch(tools, { rank });
    await search.execute({ query });
    return promoted(search);
  };

  test("it gives names or tools, and what is unknown or repeated is dropped", async () => {
    const rank = async (query, pool) => (query === "umbrella" ? [pool[1], "absent", "ping", "ping"] : []);
    expect(await rankedBy(rank, "umbrella")).toEqual(["get_weather", "ping"]);
    expect(await rankedBy(rank, "letter")).toEqual([]);
  });

  test("a tool's own name still comes first", async () => {
    expect(await rankedBy(() => ["ping"], "send_mail")).toEqual(["send_mail", "ping"]);
  });

  test("undefined leaves the query to the keywords", async () => {
    expect(await rankedBy(() => undefined, "letter")).toEqual(["send_mail"]);
  });

  test("its failure reaches the caller", async () => {
    await expect(rankedBy(() => Promise.reject(new Error("offline")), "letter")).rejects.toThrow("offline");
    await expect(rankedBy(() => "ping", "letter")).rejects.toThrow("rank must give an array");
  });
});
