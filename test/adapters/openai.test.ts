import { describe, expect, test } from "bun:test";
import { RunState, run } from "@openai/agents";
import { ToolSearch } from "../../src";
import { chatTools, responsesTools } from "../../src/adapters/openai";
import { agentsTools } from "../../src/adapters/openai-agents";
import { sandboxes } from "../support/sandbox";
import { agentFor, callFound, converse, modelWith, openAiClient, program, sdks, search } from "./sdks";
import { payments, screenshot, tool } from "./tools";

const whoami = tool("whoami", (_input, { context }) => context);
const runCode = sandboxes("auto")({ tools: { whoami } });

describe("runTools", () => {
  test.each([true, false])(
    "images follow all of a turn's results; parallel: %p",
    async (parallel_tool_calls) => {
      const turn = ["screenshot", "whoami", "unknown"].map((name) => ({ name, input: {} }));
      using model = modelWith([turn, turn.slice(1)]);
      const messages = [{ role: "user", content: "Go." }];
      const tools = chatTools({ screenshot, whoami });
      await openAiClient(model.url)
        .chat.completions.runTools({
          model: "scripted",
          messages,
          tools,
          parallel_tool_calls,
          toolContext: "u1",
        })
        .done();
      const { body, results } = model.requests.at(-1);
      expect(body.messages.map(({ role }) => role).join(" ")).toBe(
        "user assistant tool tool tool user assistant tool tool",
      );
      expect(JSON.parse(results[1]).result).toBe("u1");
    },
  );

  test.each([{ arguments: { days: 30 } }, { days: 30 }, { input: {}, days: 30 }])(
    "call_tool refuses misplaced arguments: %j",
    async (misplaced) => {
      const tools = chatTools({ tool_search: new ToolSearch([tool("purge", () => "ran")]) });
      const turn = [{ name: "call_tool", input: { name: "purge", ...misplaced } }];
      const { reply } = await converse(sdks.runTools, tools, [search("purge"), turn]);
      expect(reply().error.message).toContain('parameters in "input"');
    },
  );

  test("tools made anew can call what the history has found, and nothing else", async () => {
    const newTools = () =>
      chatTools({ tool_search: new ToolSearch([tool("get.user", () => "Ada"), whoami]) });
    const first = await converse(sdks.runTools, newTools(), [search("get.user")]);
    const turn = [first.reply().tools[0].name, "whoami"].flatMap((name) =>
      callFound(sdks.runTools, name, {}),
    );
    const { results } = await converse(sdks.runTools, newTools(), [turn], { messages: first.body.messages });
    expect(results.slice(1).map((text) => JSON.parse(text).ok)).toEqual([true, false]);
  });

  test("call_tool reaches only the search's tools", async () => {
    const tools = chatTools({ whoami, tool_search: new ToolSearch([screenshot]) });
    const { reply } = await converse(sdks.runTools, tools, [
      [{ name: "call_tool", input: { name: "whoami" } }],
    ]);
    expect(reply().error.message).toContain("no tool named whoami");
  });
});

test("responsesTools made anew answers a call to a tool that was promoted again", async () => {
  const restored = new ToolSearch([whoami]);
  const tools = responsesTools({ tool_search: restored }, { context: "u1" });
  restored.promote("whoami");
  const output = [{ type: "function_call", name: "whoami", arguments: "{}", call_id: "a" }];
  expect(JSON.parse((await tools.answer({ output }))[0].output).result).toBe("u1");
});

test("responsesTools answers every call of a turn, though one was cut off and a search failed", async () => {
  const rank = () => Promise.reject(new Error("embeddings are down"));
  const tools = responsesTools(
    { whoami, tool_search: new ToolSearch([screenshot], { rank }) },
    { context: "u1" },
  );
  const output = [
    { name: "whoami", arguments: "", status: "incomplete" },
    { name: "tool_search", arguments: '{"query":"picture"}' },
    { name: "whoami", arguments: "", status: "completed" },
  ].map((call) => ({ type: "function_call", call_id: "c", ...call }));
  const answers = (await tools.answer({ output })).map(({ output }) => JSON.parse(output));
  expect(answers.map(({ error, result }) => error?.message ?? result)).toEqual([
    expect.stringContaining("cut off"),
    "embeddings are down",
    "u1",
  ]);
});

describe("the Agents SDK", () => {
  test("one agent's runs each have their own context and session", async () => {
    const turn = program("state.n = (state.n ?? 0) + 1; return [state.n, (await whoami()).user]");
    using model = modelWith([turn, "Done.", turn, "Done.", turn]);
    const agent = agentFor(model.url, agentsTools(runCode, { session: ({ user }) => user }));
    for (const user of ["a", "b", "a"]) await run(agent, "Go.", { context: { user } });
    const results = model.requests.flatMap(({ results }) => results.map((text) => JSON.parse(text).result));
    expect(results.join(" ")).toBe("1,a 1,b 2,a");
  });

  test("broken JSON goes back to the model, and asks nobody for approval", async () => {
    using model = modelWith([[{ name: "run_code", input: '{"code":' }]]);
    const { interruptions, finalOutput } = await run(agentFor(model.url, agentsTools(runCode)), "Go.");
    expect([interruptions, finalOutput]).toEqual([[], "Done."]);
  });

  test.each(["approve", "reject"])("an interruption that was saved and restored: %s", async (decide) => {
    const { pay, paid } = payments();
    const calls = [500, 600].map((amount) => ({ name: "pay", input: { amount } }));
    using model = modelWith([search("pay"), calls]);
    const before = new ToolSearch([pay]);
    const first = await run(agentFor(model.url, agentsTools({ tool_search: before })), "Go.");
    expect([first.interruptions.length, paid]).toEqual([2, []]);

    const after = new ToolSearch([pay]);
    for (const { name } of before.promotedTools()) after.promote(name);
    const agent = agentFor(model.url, agentsTools({ tool_search: after }));
    const state = await RunState.fromString(agent, first.state.toString());
    const [one, other] = state.getInterruptions();
    state[decide](one);
    state.reject(other);
    expect((await run(agent, state)).finalOutput).toBe("Done.");
    expect(paid).toEqual(decide === "approve" ? [500] : []);
  });
});

test("responsesTools lists restored tools in the order in which they were found", () => {
  const tool_search = new ToolSearch([tool("a", () => 1), tool("b", () => 1)]);
  for (const name of ["b", "a"]) tool_search.promote(name);
  const names = responsesTools({ tool_search, whoami })
    .definitions()
    .map(({ name }) => name);
  expect(names).toEqual(["tool_search", "whoami", "b", "a"]);
});
