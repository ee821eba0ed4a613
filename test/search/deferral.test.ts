import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import {
  DEFAULT_CORE_TOOL_NAMES,
  DEFAULT_DEFERRED_THRESHOLD,
  decideDeferredTools,
  MAX_MATCHES,
  searchDeferredTools,
  TOOL_SEARCH_NAME,
} from "../../src";
import { numbered, tool } from "./tools";

test("the constants", () => {
  expect(TOOL_SEARCH_NAME).toBe("tool_search");
  expect(DEFAULT_CORE_TOOL_NAMES).toEqual(["read", "edit", "write", "bash", "grep", "glob", "task"]);
  expect(DEFAULT_DEFERRED_THRESHOLD).toBe(30);
  expect(MAX_MATCHES).toBe(8);
});

describe("decideDeferredTools", () => {
  test("defers at the threshold and not below it", () => {
    const names = numbered(30).map(({ name }) => name);
    expect(decideDeferredTools({ allTools: numbered(29) })).toEqual({
      mode: "all",
      coreTools: names.slice(0, 29),
      deferredTools: [],
    });
    expect(decideDeferredTools({ allTools: numbered(30) })).toEqual({
      mode: "deferred",
      coreTools: ["tool_search"],
      deferredTools: names,
    });
  });

  test("ignores a tool's flag below the threshold", () => {
    expect(decideDeferredTools({ allTools: [{ name: "a", deferred: true }] }).coreTools).toEqual(["a"]);
  });

  test("a tool's flag beats the core names, and the lists keep the tools' order", () => {
    const allTools = [
      { name: "write" },
      { name: "z" },
      { name: "bash", deferred: true },
      { name: "pinned", deferred: false },
      { name: "read" },
    ];
    expect(decideDeferredTools({ allTools, deferredThreshold: 0 })).toEqual({
      mode: "deferred",
      coreTools: ["write", "pinned", "read", "tool_search"],
      deferredTools: ["z", "bash"],
    });
    expect(
      decideDeferredTools({ allTools, deferredThreshold: 0, coreToolNames: ["z", "tool_search"] }).coreTools,
    ).toEqual(["z", "pinned", "tool_search"]);
  });

  test("applies the whitelist before it counts", () => {
    const allTools = numbered(40);
    expect(decideDeferredTools({ allTools, toolWhitelist: ["tool_2", "absent", "tool_1"] })).toEqual({
      mode: "all",
      coreTools: ["tool_1", "tool_2"],
      deferredTools: [],
    });
    expect(decideDeferredTools({ allTools, toolWhitelist: [] }).coreTools).toEqual([]);
  });

  test("a real tool_search follows the rules like any tool", () => {
    const decide = (deferred) =>
      decideDeferredTools({
        allTools: [{ name: "tool_search", deferred }, { name: "read" }],
        deferredThreshold: 1,
      });
    expect(decide(false)).toMatchObject({ coreTools: ["tool_search", "read"], deferredTools: [] });
    expect(decide(undefined)).toMatchObject({ coreTools: ["read"], deferredTools: ["tool_search"] });
  });

  test("every allowed name is in one list, once", () => {
    const name = fc.constantFrom("read", "a", "b", "__proto__", "tool_search");
    const input = fc.record({
      allTools: fc.array(fc.record({ name, deferred: fc.constantFrom(true, false, undefined) })),
      toolWhitelist: fc.option(fc.array(name), { nil: undefined }),
      deferredThreshold: fc.nat(5),
    });
    const holds = fc.property(input, (options) => {
      const { mode, coreTools, deferredTools } = decideDeferredTools(options);
      const expected = new Set(
        options.allTools
          .map((each) => each.name)
          .filter((each) => options.toolWhitelist?.includes(each) ?? true),
      );
      if (mode === "deferred") expected.add("tool_search");
      expect([...coreTools, ...deferredTools].sort()).toEqual([...expected].sort());
    });
    fc.assert(holds, { seed: 1 });
  });

  test.each([
    [{ allTools: {} }, "allTools must be an array"],
    [{ allTools: [{ name: "a" }, {}] }, "allTools[1] has no name"],
    [{ toolWhitelist: "read" }, "toolWhitelist must be an array"],
    [{ coreToolNames: [1] }, "coreToolNames must be an array"],
    [{ deferredThreshold: Number.NaN }, "deferredThreshold"],
    [{ deferredThreshold: -1 }, "deferredThreshold"],
    [{ deferredThreshold: "30" }, "deferredThreshold"],
  ])("refuses %j", (options, message) => {
    expect(() => decideDeferredTools({ allTools: [], ...options })).toThrow(message);
  });
});

describe("searchDeferredTools", () => {
  const tools = [
    tool("send_mail", "Sends a message", {}, { secret: 1 }),
    tool("ping", "Checks a host"),
    tool("inbox", "Lists MAIL"),
  ];
  const found = (input) => searchDeferredTools({ tools, ...input }).map(({ name }) => name);

  test("unites exact names and substrings, in the pool's order", () => {
    expect(found({ query: "Mail" })).toEqual(["send_mail", "inbox"]);
    expect(found({ names: ["inbox", "PING", "send", "inbox"] })).toEqual(["inbox"]);
    expect(found({ names: ["inbox", "ping"], query: "mail" })).toEqual(["send_mail", "ping", "inbox"]);
    expect(found({ query: ".*" })).toEqual([]);
  });

  test("finds nothing when asked for nothing", () => {
    expect(found({})).toEqual([]);
    expect(found({ query: "", names: [] })).toEqual([]);
  });

  test("gives three fields, for any number of tools", () => {
    expect(searchDeferredTools({ tools, query: "send" })).toEqual([tool("send_mail", "Sends a message")]);
    expect(searchDeferredTools({ tools: numbered(20), query: "widget" })).toHaveLength(20);
  });
});
