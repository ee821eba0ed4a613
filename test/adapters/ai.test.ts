import { describe, expect, test } from "bun:test";
import { generateText, isStepCount, jsonSchema, tool } from "ai";
import { z } from "zod";
import { z as zod3 } from "zod/v3";
import { ToolSearch } from "../../src";
import { aiTools, fromAiTools } from "../../src/adapters/ai";
import { resultOf, sandboxes } from "../support/sandbox";
import { aiModel, converse, modelWith, program, sdks, search } from "./sdks";
import { PNG, payments } from "./tools";

const sandbox = sandboxes("auto");
const go = { role: "user", content: "Go." };
const generate = (model, settings) =>
  generateText({ model: aiModel(model.url), messages: [go], stopWhen: isStepCount(9), ...settings });

describe("the SDK's approval flow", () => {
  const turns = [search("pay"), [{ name: "pay", input: { amount: 500 } }]];

  test.each([true, false])("decides on a found tool, with tools made anew: %p", async (approved) => {
    const { pay, paid } = payments();
    const newTools = () => aiTools({ tool_search: new ToolSearch([pay]) });
    using model = modelWith(turns);
    const first = await generate(model, { tools: newTools() });
    const { approvalId } = first.content.find(({ type }) => type === "tool-approval-request");
    expect(paid).toEqual([]);

    const decision = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
    await generate(model, { tools: newTools(), messages: [go, ...first.responseMessages, decision] });
    expect(paid).toEqual(approved ? [500] : []);
    expect(model.requests.at(-1).shown).toContain("pay");
  });

  test("is not waived by a toolApproval function that has no opinion", async () => {
    const { pay, paid } = payments();
    using model = modelWith(turns);
    await generate(model, {
      tools: aiTools({ tool_search: new ToolSearch([pay]) }),
      toolApproval: () => undefined,
    });
    expect(paid).toEqual([]);
    expect(model.requests.at(-1).results.at(-1)).toContain("needs approval");
  });
});

test("a search finds the SDK's own deferred tools beside the adapter's", async () => {
  const own = (description) => tool({ description, inputSchema: z.object({}), deferLoading: true });
  using model = modelWith([search("pay weather")]);
  const tools = aiTools({ tool_search: new ToolSearch([payments().pay]) });
  await generate(model, { tools: { ...tools, weather: own("The forecast."), mail: own("Sends mail.") } });
  expect(model.requests.at(-1).shown).toEqual(["tool_search", "pay", "weather"]);
});

test("the SDK's deferred tools and the adapter's best match both get a place", async () => {
  const own = tool({ description: "About a customer.", inputSchema: z.object({}), deferLoading: true });
  const theirs = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`customer_${n}`, own]));
  using model = modelWith([search("customer")]);
  const tools = aiTools({ tool_search: new ToolSearch([payments().pay], { rank: () => ["pay"] }) });
  await generate(model, { tools: { ...tools, ...theirs } });
  expect(model.requests.at(-1).shown).toEqual(["tool_search", "pay", ...Object.keys(theirs).slice(0, 7)]);
});

describe("fromAiTools", () => {
  const withTools = async (tools, options?) => sandbox({ tools: await fromAiTools(tools, options) });

  test("a field that toJSON leaves out stays on the host", async () => {
    class User {
      name = "a";
      passwordHash = "secret";
      toJSON() {
        return { name: this.name, home: new URL("https://a.example") };
      }
    }
    const user = new User();
    const page = { users: [user, user], byId: new Map([[1, user]]), at: new Date(0), bytes: Buffer.of(1) };
    const execute = () => Object.assign(page, { page });
    const runCode = await withTools({ list: tool({ inputSchema: z.object({}), execute }) });
    const shown = { name: "a", home: "https://a.example/" };
    const { result } = await runCode.run("return list()");
    expect(result.page).toBe(result);
    expect([result.users[0], result.byId.get(1)]).toEqual([shown, shown]);
    expect(result).toMatchObject({ users: [shown, shown], at: new Date(0), bytes: Uint8Array.of(1) });
  });
  const properties = { n: { type: "number" } };
  const validate = (value) =>
    typeof value.n === "number"
      ? { success: true, value }
      : { success: false, error: new Error("n is no number") };

  test.each([
    ["zod 4", z.object({ n: z.number(), at: z.date().optional() })],
    ["zod 3", zod3.object({ n: zod3.number() })],
    ["JSON Schema", jsonSchema({ type: "object", properties })],
    [
      "a promised schema with a validator",
      jsonSchema(Promise.resolve({ type: "object", properties }), { validate }),
    ],
  ])("types and validates %s", async (_name, inputSchema) => {
    const { double } = await fromAiTools({ double: tool({ inputSchema, execute: ({ n }) => n * 2 }) });
    expect(double.tsSignature).toMatch(/n\??: number/);
    expect(await double.execute({ n: 2 })).toBe(4);
    await expect(double.execute({ n: [] })).rejects.toThrow("Invalid input");
  });

  test("keeps needsApproval, and adds the option's", async () => {
    const inputSchema = z.object({ n: z.number() });
    const made = (needsApproval?) => tool({ inputSchema, needsApproval, execute: () => "ran" });
    const runCode = await withTools(
      { always: made(true), large: made(({ n }) => n > 1), named: made(() => false), free: made() },
      { needsApproval: ["named"] },
    );
    const code = `const calls = [always({ n: 1 }), large({ n: 2 }), named({ n: 1 }), large({ n: 1 }), free({ n: 1 })];
      return Promise.all(calls.map((call) => call.catch((error) => error.name)))`;
    expect(await resultOf(runCode, code)).toEqual([...Array(3).fill("ApprovalError"), "ran", "ran"]);
    expect(await resultOf(runCode, code, { approve: () => true })).toEqual(Array(5).fill("ran"));
  });

  test("gives execute the conversation, the checked context and a signal", async () => {
    const probe = tool({
      inputSchema: z.object({}),
      contextSchema: z.object({ user: z.string() }),
      execute: (_input, { messages, context, abortSignal }) => [
        messages[0].content,
        context,
        abortSignal.aborted,
      ],
    });
    const runCode = await withTools({ probe });
    using model = modelWith([program("return probe()")]);
    await generate(model, { tools: aiTools(runCode), toolsContext: { run_code: { user: "u1", more: 1 } } });
    expect(JSON.parse(model.requests[1].results[0]).result).toEqual(["Go.", { user: "u1" }, false]);
    expect((await runCode.run("return probe()")).error.message).toContain("contextSchema");
  });

  test("takes a streaming tool's last value, its output type and its description", async () => {
    const count = tool({
      description: ({ context }) => `Counts for ${context}.`,
      inputSchema: z.object({}),
      outputSchema: z.number(),
      async *execute() {
        yield* [1, 2];
      },
    });
    const tools = await fromAiTools({ count }, { descriptionContext: "you" });
    expect(tools.count).toMatchObject({ description: "Counts for you.", returns: { type: "number" } });
    expect(await tools.count.execute()).toBe(2);
  });

  test.each([
    ["error text", { toModelOutput: () => ({ type: "error-text", value: "no row" }) }],
    ["error JSON", { toModelOutput: () => ({ type: "error-json", value: { why: "no row" } }) }],
    ["an MCP error", { execute: () => ({ isError: true, content: [{ type: "text", text: "no row" }] }) }],
  ])("a failure that is reported as %s throws", async (_, fields) => {
    const { find } = await fromAiTools({
      find: tool({ inputSchema: z.object({}), execute: () => 1, ...fields }),
    });
    await expect(find.execute({})).rejects.toThrow("no row");
  });

  test("an image for the model stays an image", async () => {
    const shot = tool({
      inputSchema: z.object({}),
      execute: () => PNG,
      toModelOutput: ({ output }) => ({
        type: "content",
        value: [{ type: "file", mediaType: "image/png", data: { type: "data", data: output } }],
      }),
    });
    const { images, results } = await converse(sdks.generateText, aiTools(await withTools({ shot })), [
      program("return shot()"),
    ]);
    expect(images).toHaveLength(1);
    expect(results[0]).not.toContain(PNG);
  });

  test("the result's type allows for what toModelOutput puts in its place", async () => {
    const Page = z.object({ png: z.string(), frames: z.lazy(() => z.array(Page)) });
    const shot = tool({
      inputSchema: z.object({}),
      outputSchema: Page,
      execute: () => ({ png: PNG, frames: [] }),
      toModelOutput: ({ output }) => ({
        type: "content",
        value: [{ type: "file", mediaType: "image/png", data: { type: "data", data: output.png } }],
      }),
    });
    const { tsSignature } = (await fromAiTools({ shot })).shot;
    expect(tsSignature).toMatch(
      /Promise<(\w+) \| { type: "image" } \| unknown\[\].*type \1 = { png: string; frames: \1\[\] }/s,
    );
    expect((await (await withTools({ shot })).run("return (await shot()).type")).result).toBe("image");
  });

  test("refuses a tool that cannot run, and a misspelt name", async () => {
    await expect(fromAiTools({ ask: tool({ inputSchema: z.object({}) }) })).rejects.toThrow(
      '"ask" has no execute',
    );
    await expect(fromAiTools({}, { needsApproval: ["pya"] })).rejects.toThrow('"pya"');
  });
});

test("a misspelt option throws", async () => {
  await expect(fromAiTools({}, { toolApproval: true })).rejects.toThrow(
    'no fromAiTools option "toolApproval"',
  );
  expect(() => aiTools({}, { sesion: "a" })).toThrow('no adapter option "sesion"');
});

test.each([Promise.resolve({}), new Map()])("%p does not pass for an empty set of tools", async (tools) => {
  await expect(fromAiTools(tools)).rejects.toThrow("a record");
  expect(() => aiTools(tools)).toThrow("a record");
});
