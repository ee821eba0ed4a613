import { describe, expect, spyOn, test } from "bun:test";
import { image } from "../../src";
import { sqlStore } from "../../src/durable/sql-store";
import { sandboxes } from "../support/sandbox";
import { converse, program, sdks } from "./sdks";
import { aborter, PNG, PNG_URL, payments, screenshot, tool } from "./tools";

const sandbox = sandboxes("auto");
const drawing = tool("drawing", () => image(btoa("<svg/>"), "image/svg+xml"));
const whoami = tool("whoami", (_input, { context }) => context);
const runCode = sandbox({ tools: { screenshot, drawing, whoami } });

describe.each(Object.entries(sdks))("run_code through %s", (_name, sdk) => {
  test("is the only tool, and answers with the model's text", async () => {
    const code = 'return await echo("naïve 天気")';
    const { tools, results } = await converse(sdk, sdk.tools(runCode), [program(code)]);
    expect(tools).toMatchObject([{ name: "run_code", description: runCode.description }]);
    expect(tools[0].parameters ?? tools[0].input_schema).toEqual(runCode.input);
    expect(results).toEqual([await runCode.handler({ code })]);
  });

  test("a failure and a call without code go to the model, and the loop goes on", async () => {
    const turn = [...program("return await fail()"), { name: "run_code", input: {} }];
    const { results } = await converse(sdk, sdk.tools(runCode), [turn]);
    expect(results.map((text) => JSON.parse(text).error)).toMatchObject([
      { message: "boom" },
      { kind: "input" },
    ]);
  });

  test("images arrive as images, also from a run that failed, and never as text", async () => {
    const turn = [...program("return await screenshot()"), ...program("await screenshot(); return fail()")];
    const { results, images } = await converse(sdk, sdk.tools(runCode), [turn]);
    expect(images).toEqual([PNG_URL, PNG_URL]);
    expect(results.map((text) => JSON.parse(text).ok)).toEqual([true, false]);
    expect(results.join()).not.toContain(PNG);
  });

  test("an image that providers refuse is named instead", async () => {
    const { results, images } = await converse(sdk, sdk.tools(runCode), [program("return await drawing()")]);
    expect(images).toEqual([]);
    expect(results[0]).toContain("image/svg+xml cannot be shown");
  });

  test("an abort reaches the tool that is running", async () => {
    const { wait, told, signal } = aborter();
    const tools = sdk.tools(sandbox({ tools: { wait }, timeout: 60_000 }));
    await converse(sdk, tools, [program("return await wait()")], { signal }).catch(() => {});
    expect(await told).toBe(true);
  });

  test("handlers get the context, and state stays within a session", async () => {
    const code = "state.n = (state.n ?? 0) + 1; return [state.n, await whoami()]";
    const [ann, bo] = [crypto.randomUUID(), crypto.randomUUID()];
    const visit = async (options) =>
      (await converse(sdk, sdk.tools(runCode, options), [program(code)])).reply();
    expect((await visit({ context: ann, session: ann })).result).toEqual([1, ann]);
    expect((await visit({ context: bo, session: (user) => user })).result).toEqual([1, bo]);
    expect((await visit({ context: ann, session: (user) => user })).result).toEqual([2, ann]);
  });

  test("a call that needs approval runs only if approve says yes", async () => {
    const { pay, paid } = payments();
    const paying = sandbox({ tools: { pay } });
    const attempt = async (approve) =>
      (await converse(sdk, sdk.tools(paying, { approve }), [program("return pay({ amount: 500 })")])).reply()
        .ok;
    expect([await attempt(undefined), await attempt(() => false), paid]).toEqual([false, false, []]);
    expect([await attempt(({ input }) => input.amount === 500), paid]).toEqual([true, [500]]);
  });

  test("the model is told of a pause even if onPause throws", async () => {
    await using store = sqlStore("sqlite://:memory:");
    using reported = spyOn(console, "error").mockImplementation(() => {});
    const durable = sandbox({ tools: { pay: payments().pay }, store });
    const tools = sdk.tools(durable, { onPause: () => Promise.reject(new Error("no mail")) });
    const { reply } = await converse(sdk, tools, [program("return pay({ amount: 500 })")]);
    expect(reply().awaitingApproval).toEqual(["pay"]);
    expect(reported.mock.calls[0][1].message).toBe("no mail");
  });

  test("a paused run is reported to the host alone, and its outcome can be sent later", async () => {
    const { pay, paid } = payments();
    await using store = sqlStore("sqlite://:memory:");
    const durable = sandbox({ tools: { pay, screenshot }, store });
    const pauses = [];
    const tools = sdk.tools(durable, { onPause: (paused) => pauses.push(paused) });
    const first = await converse(sdk, tools, [program("await pay({ amount: 500 }); return screenshot()")]);
    const [{ runId, approvals }] = pauses;
    expect([first.reply().awaitingApproval, paid]).toEqual([["pay"], []]);
    expect(JSON.stringify(first.body)).not.toContain(runId);

    const result = await durable.resume(runId, { [approvals[0].id]: true });
    const later = await converse(sdk, tools, [], { messages: [sdk.resumed(durable.reply(result))] });
    expect([later.images, paid]).toEqual([[PNG_URL], [500]]);
    expect(JSON.stringify(later.body)).toContain('{\\"ok\\":true');
  });
});
