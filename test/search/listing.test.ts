import { describe, expect, test } from "bun:test";
import { codeModeTool } from "../../src";
import { plain } from "../support/sandbox";
import { numberedSet } from "./tools";

const promptOf = (tools, options = {}) => codeModeTool({ tools, ...options }).description;
const declaredIn = (prompt) => [...prompt.matchAll(/^declare \w+ (\w+)/gm)].map(([, name]) => name);
const any = (extra?) => plain(() => 1, extra);

describe("what the prompt declares", () => {
  test("all of 29 tools, and of 30 only tool_search", () => {
    expect(declaredIn(promptOf(numberedSet(29)))).toEqual(Object.keys(numberedSet(29)));
    expect(promptOf(numberedSet(29))).not.toContain("tool_search");
    expect(declaredIn(promptOf(numberedSet(30)))).toEqual(["tool_search"]);
  });

  test("the core tools, by name and by flag", () => {
    const tools = {
      read: any(),
      bash: any({ deferred: true }),
      pinned: any({ deferred: false }),
      ...numberedSet(30),
    };
    expect(declaredIn(promptOf(tools))).toEqual(["read", "pinned", "tool_search"]);
    expect(declaredIn(promptOf(tools, { coreToolNames: ["tool_3"] }))).toEqual([
      "pinned",
      "tool_3",
      "tool_search",
    ]);
  });

  test("a namespace counts by its tools, and its name makes them all core", () => {
    const tools = { crm: numberedSet(15), mail: numberedSet(15) };
    expect(declaredIn(promptOf(tools))).toEqual(["tool_search"]);
    expect(declaredIn(promptOf(tools, { coreToolNames: ["mail"] }))).toEqual(["mail", "tool_search"]);
  });

  test("everything, with no threshold or a short whitelist", () => {
    expect(declaredIn(promptOf(numberedSet(40), { deferredThreshold: Infinity }))).toHaveLength(40);
    expect(declaredIn(promptOf(numberedSet(40), { toolWhitelist: ["tool_9", "tool_2"] }))).toEqual([
      "tool_2",
      "tool_9",
    ]);
  });

  test("a real tool_search, in place of the built-in one", () => {
    const prompt = promptOf({ ...numberedSet(30), tool_search: any({ description: "Mine." }) });
    expect(declaredIn(prompt)).toEqual(["tool_search"]);
    expect(prompt).toContain("Mine.");
  });

  test.each([
    [{ toolWhitelist: [1] }, "toolWhitelist"],
    [{ toolWhitelist: ["github.*"] }, "pattern"],
    [{ coreToolNames: {} }, "coreToolNames"],
    [{ deferredThreshold: -1 }, "deferredThreshold"],
  ])("%j throws at once", (options, message) => {
    expect(() => codeModeTool({ tools: {}, ...options })).toThrow(message);
  });
});

describe("the outline", () => {
  test("has namespaces, counts and names as a program spells them", () => {
    const prompt = promptOf(
      { "my-crm": { "get-lead": any(), add: any() }, ping: any() },
      { deferredThreshold: 0 },
    );
    expect(prompt).toContain("3 more tools");
    expect(prompt).toContain("// my_crm (2): get_lead, add\n// top level (1): ping\n");
  });

  test("a large namespace does not crowd out a small one", () => {
    const prompt = promptOf({ large: numberedSet(2000), small: { first: any(), second: any() } });
    expect(prompt).toMatch(/\/\/ large \(2000\): tool_0, tool_1, .*, …\n/);
    expect(prompt).toContain("// small (2): first, second\n");
  });

  test.each(["mcp__SERVER__", "SERVER/", "SERVER_"])("nor does a large group of names like %s", (form) => {
    const names = (server, count) =>
      Array.from({ length: count }, (_, at) => [`${form.replace("SERVER", server)}tool_${at}`, any()]);
    expect(promptOf(Object.fromEntries([...names("jira", 900), ...names("linear", 2)]))).toMatch(
      /linear_+tool_1/,
    );
  });

  test("counts the namespaces that do not fit", () => {
    const prompt = promptOf(
      Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`server_${at}`, { a: any() }])),
    );
    const shown = prompt.match(/^\/\/ server_\d+ \(1\)/gm).length;
    expect(prompt).toContain(`// and ${900 - shown} more namespaces`);
  });

  const grouped = (size, prefix) => {
    const tools = {};
    for (let at = 0; at < 4076; at++) {
      const namespace = `${prefix}${Math.floor(at / size)}`;
      tools[namespace] ??= {};
      tools[namespace][`${prefix}${at}`] = any();
    }
    return tools;
  };

  test.each([
    ["with no namespace", () => numberedSet(4076)],
    ["in 41 namespaces", () => grouped(100, "name")],
    ["in a namespace each", () => grouped(1, "name")],
    ["with long names", () => grouped(100, "name".repeat(60))],
    [
      "with a long core tool",
      () => ({ read: any({ description: "word ".repeat(1000) }), ...numberedSet(4075) }),
    ],
  ])("keeps the prompt of 4,076 tools %s under 8,000 characters", (_, tools) => {
    expect(promptOf(tools()).length).toBeLessThan(8000);
  });
});
