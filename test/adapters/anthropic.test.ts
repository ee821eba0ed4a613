import { expect, test } from "bun:test";
import { ToolSearch } from "../../src";
import { anthropicTools } from "../../src/adapters/anthropic";
import { converse, sdks, search } from "./sdks";
import { payments, screenshot, tool } from "./tools";

const { pay } = payments();
const newTools = () => anthropicTools({ tool_search: new ToolSearch([pay, screenshot]) });
const lastResult = ({ body }) => body.messages.at(-1).content[0];

test("a search answers with references alone, and leaves the tools as they were", async () => {
  const turn = [{ name: "tool_search", input: { names: ["screenshot", "unknown"] } }];
  const { requests } = await converse(sdks.toolRunner, newTools(), [turn]);
  expect(lastResult(requests[1]).content).toEqual([{ type: "tool_reference", tool_name: "screenshot" }]);
  expect(requests[0].tools.map((tool) => tool.defer_loading)).toEqual([undefined, true, true]);
  expect(requests[1].tools).toEqual(requests[0].tools);
});

test("a tool that the history has loaded is callable with tools made anew", async () => {
  const found = {
    type: "tool_result",
    tool_use_id: "a",
    content: [{ type: "tool_reference", tool_name: "pay" }],
  };
  const messages = [
    { role: "user", content: "Go." },
    { role: "assistant", content: [{ type: "tool_use", id: "a", ...search("pay")[0] }] },
    { role: "user", content: [found] },
  ];
  const turn = [{ name: "pay", input: { amount: 1 } }];
  expect((await converse(sdks.toolRunner, newTools(), [turn], { messages })).reply().ok).toBe(true);
});

test("a failure is an error result", async () => {
  const last = await converse(sdks.toolRunner, newTools(), [[{ name: "pay", input: { amount: 500 } }]]);
  expect(lastResult(last).is_error).toBe(true);
  expect(last.reply().error.name).toBe("ApprovalError");
});

test("schemas that no request could hold are refused", () => {
  const parameters = { type: "object", description: "x".repeat(2 ** 20 - 100) };
  const toolsOf = (length) =>
    anthropicTools(
      Object.fromEntries(Array.from({ length }, (_, n) => [`t${n}`, tool(`t${n}`, () => 1, { parameters })])),
    );
  expect(toolsOf(32)).toHaveLength(32);
  expect(() => toolsOf(33)).toThrow("over the 32 MB that a request can hold");
});
