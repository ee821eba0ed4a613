import { expect, test } from "bun:test";
import { namesFor, numbered, tool } from "./tools";

/** Tools whose first schema counts how often an index reads it. */
function watchedTools() {
  const watched = { builds: 0, tools: numbered(20) };
  const get = () => "x".repeat(++watched.builds);
  Object.defineProperty(watched.tools[0].parameters, "title", { enumerable: true, get });
  return watched;
}

test("the same tools share an index, in any array and any copy", async () => {
  const watched = watchedTools();
  const { tools } = watched;
  for (const list of [tools, tools.filter(Boolean), tools.map((each) => ({ ...each }))]) {
    expect(await namesFor(list, "7")).toEqual(["tool_7"]);
  }
  expect(watched.builds).toBe(1);
});

test("eight lists that begin alike keep their index, and a ninth displaces the oldest", async () => {
  const watched = watchedTools();
  const searchLists = async (count) => {
    for (let at = 0; at < count; at++) await namesFor(watched.tools.slice(0, 10 + at), "7");
  };
  await searchLists(8);
  await searchLists(9);
  expect(watched.builds).toBe(9);
  await searchLists(1);
  expect(watched.builds).toBe(10);
});

test("a change to the array or to a tool is seen", async () => {
  const tools = numbered(3);
  expect(await namesFor(tools, "zebra")).toEqual([]);
  tools.push(tool("added", "zebra"));
  expect(await namesFor(tools, "zebra")).toEqual(["added"]);
  tools[3].description = "horse";
  expect(await namesFor(tools, "zebra")).toEqual([]);
  tools[1].parameters = { properties: { zebra: {} } };
  expect(await namesFor(tools, "zebra")).toEqual(["tool_1"]);
  [tools[1], tools[2]] = [tools[2], tools[1]];
  expect(await namesFor(tools, "zebra")).toEqual(["tool_1"]);
});

test("an index keeps no tool or schema alive", async () => {
  const lasting = tool("lasting");
  const refs = [];
  const converse = async () => {
    const passing = numbered(100);
    for (const each of passing) refs.push(new WeakRef(each), new WeakRef(each.parameters));
    await namesFor([lasting, ...passing], "widget");
  };
  await converse();
  await Bun.sleep(0);
  Bun.gc(true);
  // The collector scans the stack conservatively, so a few may stay.
  expect(refs.filter((ref) => ref.deref()).length).toBeLessThan(20);
  expect(await namesFor([lasting], "lasting")).toEqual(["lasting"]);
});

test("the ranking code and its packages load at the first search", () => {
  const program = `
    const { ToolSearch } = await import(${JSON.stringify(Bun.resolveSync("../../src", import.meta.dir))});
    const loaded = () => Object.keys(require.cache).some((path) => /porter2|stopwords/.test(path));
    const search = new ToolSearch([{ name: "ping" }]);
    const before = loaded();
    await search.execute({ query: "ping" });
    console.write(JSON.stringify([before, loaded()]));`;
  expect(Bun.spawnSync([process.execPath, "-e", program]).stdout.toString()).toBe("[false,true]");
});
