import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { defineTool } from "../../src";
import { backends } from "../support/backends";
import { plain, resultOf, sandboxes } from "../support/sandbox";
import { numberedSet } from "./tools";

const schemaTool = (description, fields = {}) =>
  defineTool({ description, parameters: Type.Object(fields), handler: (input) => input });

const tools = {
  ...numberedSet(30),
  mcp__work__send_mail: schemaTool("Delivers a letter.", { to: Type.String() }),
  tenki: schemaTool("天気を取得する", { unit: Type.Literal("celsius") }),
  "my-browser": {
    "take-screenshot": schemaTool("Captures the page."),
    click: plain(() => "clicked", {
      description: "Presses it.",
      tsSignature: "(selector: string) => Promise<string>",
    }),
  },
  vault: { read_secret: plain(() => "hidden"), status: plain(() => "sealed") },
  wipe_disk: plain(() => "wiped"),
};

const search = (runCode, input) => resultOf(runCode, `return await tool_search(${JSON.stringify(input)})`);
const namesFor = async (runCode, input) => (await search(runCode, input)).tools.map(({ name }) => name);

describe.each(backends)("%s", (backend) => {
  const sandbox = sandboxes(backend);

  describe("tool_search", () => {
    const runCode = sandbox({ tools, coreToolNames: ["echo"] });

    test.each([
      ["send_mail", "mcp__work__send_mail"],
      [{ query: "letters" }, "mcp__work__send_mail"],
      ["screenshots", "my_browser.take_screenshot"],
      ["screenshto", "my_browser.take_screenshot"],
      [{ names: ["my-browser.take-screenshot"] }, "my_browser.take_screenshot"],
      ["天気", "tenki"],
      ["celsius", "tenki"],
      ["selector", "my_browser.click"],
      ["echo", "echo"],
    ])("%j finds %s first", async (input, name) => {
      expect((await namesFor(runCode, input))[0]).toBe(name);
    });

    test("six names give all six", async () => {
      const names = ["tenki", "tool_7", "vault.status", "wipe_disk", "tool_1", "my_browser.click"];
      expect(await namesFor(runCode, { names })).toEqual(names);
      expect(await namesFor(runCode, names)).toEqual(names);
    });

    test("a namespace's name gives its tools", async () => {
      expect((await namesFor(runCode, "vault")).sort()).toEqual(["vault.read_secret", "vault.status"]);
    });

    test("each tool comes with its declaration", async () => {
      const { matched, tools: found } = await search(runCode, { names: ["send_mail", "click"] });
      expect(matched).toBe(2);
      expect(found[0].declaration).toMatch(
        /Delivers a letter.*\ndeclare function mcp__work__send_mail\(input: \{ to: string \}\)/,
      );
      expect(found[1].declaration).toMatch(/declare const my_browser: \{\n.*\n click: \(selector: string\)/);
    });

    test.each([[undefined], [""], [7], [{ names: "tenki" }], ["xylophone"]])(
      "%j gives a note",
      async (input) => {
        expect(await search(runCode, input)).toEqual({ matched: 0, tools: [], note: expect.any(String) });
      },
    );

    test("the prompt's example runs, and the prompt stays as it was", async () => {
      const before = runCode.description;
      expect(await resultOf(runCode, /```js\n(.*)\n```/.exec(before)[1])).toHaveProperty("matched");
      await search(runCode, "send_mail");
      expect(runCode.description).toBe(before);
    });

    test("each of many searches at once gets its own answer", async () => {
      const names = Object.keys(numberedSet(30));
      const program = `
        const names = ${JSON.stringify([...names, ...names, ...names])};
        return (await Promise.all(names.map((name) => tool_search(name)))).map(({ tools }) => tools[0].name)`;
      expect(await resultOf(runCode, program)).toEqual([...names, ...names, ...names]);
    });
  });

  test("declarations that would be cut on their way to the model are left for a later search", async () => {
    const long = Object.fromEntries(["a", "b", "c"].map((name) => [name, schemaTool("wordy ".repeat(100))]));
    const runCode = sandbox({ tools: long, deferredThreshold: 0, limits: { maxReplyChars: 2100 } });
    const { result } = JSON.parse(await runCode.handler({ code: 'return await tool_search("wordy")' }));
    expect(result).toEqual(await search(runCode, "wordy"));
    expect(result).toMatchObject({ matched: 2, note: expect.stringMatching(/did not fit.*: c\./) });
  });

  test("large results are shortened so that several tools fit, and one asked for alone is whole", async () => {
    const fields = (make) =>
      Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`field${at}`, make(at)]));
    const inner = (outer) =>
      Type.Object(fields((at) => Type.String({ description: `About ${outer}.${at}` })));
    const large = defineTool({
      description: "Gets a record.",
      parameters: Type.Object({ id: Type.String({ description: "Which one" }) }),
      returns: Type.Object(fields(inner)),
      handler: () => ({}),
    });
    const runCode = sandbox({ tools: { a: large, b: large, c: large }, deferredThreshold: 0 });
    const found = await search(runCode, "record");
    expect([found.matched, found.note]).toEqual([3, expect.stringContaining("just one of: a, b, c")]);
    expect(found.tools[2].declaration).toMatch(/field19: string.*Which one/s);
    expect((await search(runCode, { names: ["c"] })).tools[0].declaration).toContain("About 19.19");
  });

  test("an input whose comments pass a whole reply keeps every field", async () => {
    const fields = Array.from({ length: 400 }, (_, n) => [
      `field${n}`,
      { type: "string", description: `Filters by ${n}. `.repeat(8) },
    ]);
    const parameters = { type: "object", properties: Object.fromEntries(fields) };
    const wide = sandbox({
      tools: { list: defineTool({ description: "Lists.", parameters, handler() {} }) },
      deferredThreshold: 0,
    });
    const { result } = JSON.parse(await wide.handler({ code: 'return tool_search({ names: ["list"] })' }));
    expect(result.tools[0].declaration).toContain("field399?: string");
    expect(result.note).toContain("comments may be missing");
  });

  test("a result that links to more types than a reply holds is shortened, and says so", async () => {
    const link = (at) => ({ properties: { [`next${at}`]: { $ref: `#/$defs/T${(at + 1) % 900}` } } });
    const $defs = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`T${at}`, link(at)]));
    const load = defineTool({
      description: "Loads.",
      parameters: {},
      returns: { ...link(0), $defs },
      handler: () => 1,
    });
    const runCode = sandbox({ tools: { load }, deferredThreshold: 0, limits: { maxReplyChars: 2000 } });
    const { tools, note } = await search(runCode, "load");
    expect(tools[0].declaration).toContain("Promise<{ next0?: { next1?: object } }>");
    expect(note).toContain("too large to show whole");
  });

  test("an input that links to many types is cut to the nearest", async () => {
    const link = (at) => ({
      type: "object",
      properties: { [`next${at}`]: { $ref: `#/$defs/T${(at + 1) % 900}` } },
    });
    const $defs = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`T${at}`, link(at)]));
    const save = defineTool({ description: "Saves.", parameters: { ...link(0), $defs }, handler: () => 1 });
    const runCode = sandbox({ tools: { save }, deferredThreshold: 0, limits: { maxReplyChars: 2000 } });
    expect((await search(runCode, "save")).tools[0].declaration).toContain("{ next3?: object }");
  });

  test("a wide input keeps its fields", async () => {
    const fields = Array.from({ length: 280 }, (_, at) => [
      `field${at}`,
      Type.String({ description: `${"word ".repeat(9)}${at}` }),
    ]);
    const save = schemaTool("Saves.", { body: Type.Object(Object.fromEntries(fields)) });
    const { tools, note } = await search(sandbox({ tools: { save }, deferredThreshold: 0 }), "save");
    expect([tools[0].declaration.length > 16_000, note]).toEqual([true, undefined]);
  });

  test("another agent's name for the search leads to ours", async () => {
    const { error } = await sandbox({ tools: { ...tools, search_notes: plain(() => 1) } }).run(
      'return search_tools("x")',
    );
    expect(error.message).toContain("Did you mean tool_search?");
  });

  test("any of 4,076 tools is callable without a search, and can be found", async () => {
    const runCode = sandbox({ tools: { ...numberedSet(2038), more: numberedSet(2038) } });
    const program = 'return [await tool_2037(), await more.tool_9(), await globalThis["tool_" + 55]()]';
    expect(await resultOf(runCode, program)).toEqual(["tool_2037", "tool_9", "tool_55"]);
    expect((await namesFor(runCode, "more.tool_1999"))[0]).toBe("more.tool_1999");
  });

  test("below the threshold there is no tool_search", async () => {
    expect(await resultOf(sandbox(), "return typeof tool_search")).toBe("undefined");
  });

  test("a real tool_search is the one that is called", async () => {
    const runCode = sandbox({ tools: { ...tools, tool_search: plain(() => "mine") } });
    expect(await search(runCode, "tenki")).toBe("mine");
  });

  test("a namespace called tool_search keeps its name, and the prompt gives ours", async () => {
    const runCode = sandbox({ tools: { ...tools, tool_search: { web: plain(() => "mine") } } });
    expect(runCode.description).toContain("await tool_search_(");
    const program = 'return [await tool_search.web(), (await tool_search_("tenki")).tools[0].name]';
    expect(await resultOf(runCode, program)).toEqual(["mine", "tenki"]);
  });

  describe.each([
    ["all", 100],
    ["deferred", 0],
  ])("in mode %s, a tool outside the whitelist", (mode, deferredThreshold) => {
    const toolWhitelist = ["tenki", "vault.status", "my-browser"];
    const runCode = sandbox({ tools, toolWhitelist, deferredThreshold });
    const OUTSIDE = /wipe_disk|read_secret|tool_\d/;

    test("is not in the prompt", () => {
      expect(runCode.description).toContain("take_screenshot");
      expect(runCode.description).not.toMatch(OUTSIDE);
    });

    test("cannot be called, while the others can", async () => {
      const program = `return [
        typeof wipe_disk, typeof globalThis["wipe" + "_disk"], Object.keys(vault),
        await vault.status(), await my_browser.click(),
      ]`;
      expect(await resultOf(runCode, program)).toEqual([
        "undefined",
        "undefined",
        ["status"],
        "sealed",
        "clicked",
      ]);
    });

    test("is not suggested", async () => {
      expect(await runCode.handler({ code: "return await tenky()" })).toContain("tenki");
      for (const code of ["return await wipe_dsik()", "return await vault.read_secert()"]) {
        const reply = await runCode.handler({ code });
        expect(JSON.parse(reply).ok).toBe(false);
        expect(reply).not.toMatch(OUTSIDE);
      }
    });

    if (mode === "deferred") {
      test("is not found", async () => {
        expect(await namesFor(runCode, "vault")).toEqual(["vault.status"]);
        for (const input of [
          "wipe_disk",
          "secret",
          "widget",
          { names: ["wipe_disk"] },
          { names: ["wipe_dsik"] },
        ]) {
          const reply = await search(runCode, input);
          expect(reply.tools).toEqual([]);
          expect(reply.note).not.toMatch(OUTSIDE);
        }
      });
    }
  });

  test("whitelisting one of two like names does not let in the other", async () => {
    const pair = { "get-user": plain(() => "dash"), get_user: plain(() => "underscore") };
    const runCode = sandbox({ tools: pair, toolWhitelist: ["get_user"] });
    expect(
      await resultOf(runCode, "return Object.keys(globalThis).filter((name) => /^get.user/.test(name))"),
    ).toEqual(["get_user"]);
    expect(await resultOf(runCode, "return await get_user()")).toBe("underscore");
  });
});
