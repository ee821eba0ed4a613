import { describe, expect, setDefaultTimeout, spyOn, test } from "bun:test";
import { getEventListeners } from "node:events";
import { Type } from "@sinclair/typebox";
import { defineTool } from "../../src";
import * as timers from "../../src/pool/timers";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";
import { bank } from "./support";

setDefaultTimeout(30_000);
const CATCHING = "try { return await pay(1) } catch (e) { return [e instanceof Error, e.name, e.message] }";
const never = () => new Promise(() => {});

describe.each(backends)("live approval on %s", (backend) => {
  const sandbox = sandboxes(backend);
  const withBank = (options = {}) => {
    const { ran, tools } = bank();
    return { ran, tool: sandbox({ tools, ...options }) };
  };

  test("with no way to ask, the call is refused", async () => {
    const { ran, tool } = withBank();
    expect(await resultOf(tool, CATCHING)).toEqual([
      true,
      "ApprovalError",
      expect.stringContaining("no way"),
    ]);
    expect(ran).toEqual([]);
  });

  test("only `true` approves, and anything else is an Error that the code can catch", async () => {
    const { ran, tool } = withBank();
    for (const approve of [() => false, () => "yes", () => {}, () => Promise.reject(new Error("down"))])
      expect((await resultOf(tool, CATCHING, { approve })).slice(0, 2)).toEqual([true, "ApprovalError"]);
    expect(ran).toEqual([]);
    expect(await resultOf(tool, CATCHING, { approve: async () => true })).toBe("paid 1");
  });

  test("a check and the approver see the validated input and the context, and cannot change what runs", async () => {
    const seen = [];
    const send = defineTool({
      description: "Sends money.",
      parameters: Type.Object({ amount: Type.Number(), unit: Type.String({ default: "EUR" }) }),
      needsApproval: ({ amount }, { allowance }) => amount > allowance,
      handler: (input) => input,
    });
    const approve = (request) => {
      seen.push([request.tool, { ...request.input }, request.context]);
      request.input.amount = 1e6;
      return true;
    };
    const tool = sandbox({ tools: { money: { send } }, approve });
    const code = `const order = { amount: 11 }; const sent = money.send(order); order.amount = 99;
      return [await money.send({ amount: 10 }), await sent, await money.send({}).catch(() => "invalid")]`;
    expect(await resultOf(tool, code, { context: { allowance: 10 } })).toEqual([
      { amount: 10, unit: "EUR" },
      { amount: 11, unit: "EUR" },
      "invalid",
    ]);
    expect(seen).toEqual([["money.send", { amount: 11, unit: "EUR" }, { allowance: 10 }]]);
  });

  test("a check that throws refuses the call, and one that gives no answer asks", async () => {
    let ran = 0;
    const needsApproval = ([mode]) => (mode === "throw" ? JSON.parse("{") : undefined);
    const tool = sandbox({ tools: { wipe: plain(() => ran++, { needsApproval }) } });
    const thrown = await tool.run('return await wipe("throw")', { approve: () => true });
    expect(thrown.error.message).toContain("approval check failed");
    expect((await tool.run("return await wipe()", { approve: () => false })).error.message).toContain(
      "denied",
    );
    expect(ran).toBe(0);
  });

  test("the clock stops during the wait, also for an approver that blocks the thread", async () => {
    const { tool } = withBank({ timeout: 600 });
    const slow = () => Bun.sleep(700).then(() => true);
    const blocking = () => Bun.sleepSync(700) ?? true;
    expect(await resultOf(tool, "return await pay(1)", { approve: slow })).toBe("paid 1");
    expect(await resultOf(tool, "return await pay(2)", { approve: blocking })).toBe("paid 2");
  });

  test.each([
    "pay(1); for (;;) {}",
    "setTimeout(() => { for (;;) {} }, 10); return await pay(1)",
    "return await Promise.all([pay(1), hang()])",
  ])("work beside the wait is still timed: %s", async (code) => {
    const { ran, tool } = withBank({ timeout: 100, approve: never });
    expect(await kindOf(tool, code)).toBe("timeout");
    expect(ran).toEqual([]);
  });

  test("the wait has its own limit, and a late yes runs nothing", async () => {
    const { ran, tool } = withBank({ limits: { maxApprovalWaitMs: 20 } });
    const answer = Promise.withResolvers();
    let signal;
    const approve = (request) => {
      signal = request.signal;
      return answer.promise;
    };
    expect((await resultOf(tool, CATCHING, { approve }))[2]).toContain("no answer came within 20 ms");
    expect(signal.aborted).toBe(true);
    answer.resolve(true);
    await tool.run("return 1");
    expect(ran).toEqual([]);
  });

  test("an abort ends the wait, and the call is listed as not run", async () => {
    const { ran, tool } = withBank();
    const controller = new AbortController();
    let signal;
    const approve = async (request) => {
      signal = request.signal;
      await Bun.sleep(5);
      controller.abort();
      return true;
    };
    const { error, toolCalls } = await tool.run(CATCHING, { approve, signal: controller.signal });
    expect([error.kind, signal.aborted, ran]).toEqual(["aborted", true, []]);
    expect(toolCalls).toMatchObject([{ name: "pay", error: expect.stringContaining("Not run") }]);
  });

  test.each([
    ["a yes", () => true],
    ["a no", () => false],
    ["a throw", () => Promise.reject(new Error("down"))],
    ["an abort", (controller) => controller.abort() ?? never()],
  ])("after %s, the host holds no listener or timer for the question", async (_, answer) => {
    const maxApprovalWaitMs = 123_456;
    const { tool } = withBank({ limits: { maxApprovalWaitMs } });
    const controller = new AbortController();
    const signals = [controller.signal];
    const approve = ({ signal }) => {
      signals.push(signal);
      return answer(controller);
    };
    using set = spyOn(timers, "setTimeout");
    using clear = spyOn(timers, "clearTimeout");
    await tool.run(CATCHING, { approve, signal: controller.signal });
    await tool.run("return 1");

    expect(signals.map((signal) => getEventListeners(signal, "abort"))).toEqual([[], []]);
    const cleared = clear.mock.calls.map(([timer]) => timer);
    const waits = set.mock.results.filter((_, at) => set.mock.calls[at][1] === maxApprovalWaitMs);
    expect(waits.map(({ value }) => cleared.includes(value))).toEqual([true]);
  });

  test("a program that has failed withdraws its question", async () => {
    const { ran, tool } = withBank({ approve: never });
    const { error } = await tool.run("return await Promise.all([pay(1), fail()])");
    expect([error.message, ran]).toEqual(["boom", []]);
  });

  test("calls made together are asked together and decided one by one", async () => {
    const asked = Promise.withResolvers();
    let count = 0;
    const approve = async ({ input }) => {
      if (++count === 3) asked.resolve();
      await asked.promise;
      return input[0] !== 2;
    };
    const { tool } = withBank({ approve });
    const code = 'return await Promise.all([1, 2, 3].map((n) => pay(n).catch(() => "no")))';
    expect(await resultOf(tool, code)).toEqual(["paid 1", "no", "paid 3"]);
  });
});
