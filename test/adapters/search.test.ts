import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { ToolSearch } from "../../src";
import { callFound, converse, sdks, search } from "./sdks";
import { aborter, PNG_URL, payments, screenshot, tool } from "./tools";

const forecast = tool("get_forecast", ({ city }, { context }) => ({ city, context }), {
  parameters: Type.Object({ city: Type.String({ description: "Name of a town" }) }),
});

describe.each(Object.entries(sdks))("tool search through %s", (_name, sdk) => {
  const searching = (tools, options?) => sdk.tools({ tool_search: new ToolSearch(tools) }, options);
  const findAndCall = (tools, name, input, more?) =>
    converse(sdk, tools, [search(name), callFound(sdk, name, input)], more);

  test("a tool is hidden until it is found, then shown once and callable", async () => {
    const turns = [search("forecasts"), callFound(sdk, "get_forecast", { city: "Oslo" })];
    const { requests, reply } = await converse(sdk, searching([screenshot, forecast], { context: 7 }), turns);
    const [before, after] = requests;
    expect(before.shown).not.toContain("get_forecast");
    expect([...after.shown, ...after.results].join()).toContain("get_forecast");
    expect([...after.shown, ...after.results].join()).not.toContain("screenshot");
    expect(JSON.stringify(after.body).split("Name of a town")).toHaveLength(2);
    expect(reply()).toEqual({ ok: true, result: { city: "Oslo", context: 7 } });
  });

  test("a search that finds nothing loads nothing", async () => {
    const { requests } = await converse(sdk, searching([forecast]), [search("zzzzqq")]);
    expect(requests[1].shown).toEqual(requests[0].shown);
    expect(JSON.parse(requests[1].results[0]).tools).toEqual([]);
  });

  test("bad input is explained", async () => {
    const { reply } = await findAndCall(searching([forecast]), "get_forecast", { city: 1 });
    expect(reply().error).toMatchObject({ kind: "input", message: expect.stringContaining("input.city") });
  });

  test("a found tool's image arrives as an image", async () => {
    expect((await findAndCall(searching([screenshot]), "screenshot", {})).images).toEqual([PNG_URL]);
  });

  test("an abort reaches a found tool", async () => {
    const { wait, told, signal } = aborter();
    await findAndCall(searching([wait]), "wait", {}, { signal }).catch(() => {});
    expect(await told).toBe(true);
  });

  test("an abort ends the loop, though a found tool ignores it", async () => {
    const controller = new AbortController();
    const stuck = tool("stuck", () => new Promise(() => controller.abort()));
    const loop = findAndCall(searching([stuck]), "stuck", {}, { signal: controller.signal });
    expect(await Promise.race([loop.catch(() => {}), Bun.sleep(2000).then(() => "hung")])).not.toBe("hung");
  });

  test("a found tool that needs approval runs only once approved", async () => {
    const { pay, paid } = payments();
    const asked = [];
    const attempt = (amount, approve?) => findAndCall(searching([pay], { approve }), "pay", { amount });
    await attempt(101);
    await attempt(102, () => false);
    await attempt(103, () => "yes");
    await attempt(104, () => Promise.reject(new Error("Nobody is there.")));
    await attempt(100);
    await attempt(105, ({ tool, input }) => asked.push([tool, input]) > 0);
    expect(paid).toEqual([100, 105]);
    expect(asked).toEqual([["pay", { amount: 105, currency: "EUR" }]]);
  });

  test("an approval check that throws refuses the call", async () => {
    const { pay, paid } = payments(() => Promise.reject(new Error("No policy.")));
    const { reply } = await findAndCall(searching([pay]), "pay", { amount: 1 });
    expect([reply().error.name, paid]).toEqual(["ApprovalError", []]);
  });

  test("listed tools get distinct names that providers accept", async () => {
    const names = ["get-user", "get_user", "get.user", "查询", "__proto__", "x".repeat(64), "x".repeat(65)];
    const tools = sdk.tools(Object.fromEntries(names.map((name) => [name, tool(name, () => name)])));
    const { shown } = await converse(sdk, tools, []);
    for (const name of shown) expect(name).toMatch(/^[\w-]{1,64}$/);
    expect([shown[0], shown[1], shown[5]]).toEqual([names[0], names[1], names[5]]);
    const { results } = await converse(sdk, tools, [shown.map((name) => ({ name, input: {} }))]);
    expect(results.map((text) => JSON.parse(text).result)).toEqual(names);
  });
});

// Anthropic's runner shows a tool no history, so there only the provider knows what is loaded.
test.each(Object.entries(sdks).filter(([name]) => !name.endsWith("toolRunner")))(
  "%s: a tool that no search has found does not run",
  async (_name, sdk) => {
    const { pay, paid } = payments();
    const turns = [search("forecasts"), callFound(sdk, "pay", { amount: 1 })];
    const tools = sdk.tools({ tool_search: new ToolSearch([pay, forecast]) });
    const outcome = await converse(sdk, tools, turns).then(({ results }) => results.at(-1), String);
    expect(paid).toEqual([]);
    // The AI SDK and the Agents SDK refuse in their own words.
    expect(outcome).toMatch(/Search for it first|unavailable tool|not found/);
  },
);
