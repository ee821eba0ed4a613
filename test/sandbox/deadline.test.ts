import { describe, expect, test } from "bun:test";
import { AsyncLocalStorage } from "node:async_hooks";
import { Type } from "@sinclair/typebox";
import { defineTool } from "../../src";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";

describe.each(backends)("a run's end on %s", (backend) => {
  const make = sandboxes(backend);

  test("no waiting call starts after the time is up", async () => {
    let writes = 0;
    const tool = make({
      timeout: 300,
      limits: { maxCallsInFlight: 1 },
      tools: { write: plain(() => Bun.sleepSync(50, writes++)) },
    });
    const code = "return Promise.all([sleep(20), ...Array.from({ length: 40 }, () => write())])";
    expect(await kindOf(tool, code)).toBe("timeout");
    expect(writes).toBeLessThanOrEqual(6);
  });

  test("an abort gets through while waiting calls are started", async () => {
    const stop = new AbortController();
    let writes = 0;
    const write = () => Bun.sleepSync(5, writes++ === 0 && setTimeout(() => stop.abort()));
    const tool = make({ limits: { maxCallsInFlight: 1 }, tools: { write: plain(write) } });
    const code = "return Promise.all([sleep(50), ...Array.from({ length: 40 }, () => write())])";
    expect([await kindOf(tool, code, stop), writes < 40]).toEqual(["aborted", true]);
  });

  test("a program that returned keeps its value when a call that lost a race outlasts the run", async () => {
    const { error, result } = await make({ timeout: 300 }).run(
      "return await Promise.race([hang(), echo(1)])",
    );
    expect([error.kind, result]).toEqual(["timeout", 1]);
    expect(error.message).toEndWith("had returned, but the run was still waiting for: hang.");
  });

  test("a value that never comes does not hold up the timeout", async () => {
    const { error, result } = await make({ timeout: 200 }).run("hang(); return { get a() { for (;;); } }");
    expect([error.kind, result]).toEqual(["timeout", undefined]);
  });

  test("the timeout says so if calls took the time", async () => {
    const tool = make({ timeout: 200, tools: { build: plain(() => Bun.sleepSync(250)) } });
    expect((await tool.run("return await build()")).error.message).toMatch(/tool call took \d+ ms/);
  });

  test("and not if they only add up to it", async () => {
    const code = "await Promise.all(Array.from({ length: 40 }, () => sleep(20))); for (;;); return 1";
    expect((await make({ timeout: 500 }).run(code)).error.message).toContain("endless loop");
  });

  test("a run that ended in time succeeds, though the host was blocked until after its deadline", async () => {
    const tool = make({ timeout: 400 });
    await tool.run("return 1");
    for (let round = 0; round < 3; round++) {
      const running = resultOf(tool, "for (const end = Date.now() + 40; Date.now() < end; ); return 1");
      setTimeout(() => Bun.sleepSync(450), 15);
      expect(await running).toBe(1);
    }
  });

  test("a listener that aborts at a call's start keeps its handler from running", async () => {
    const stop = new AbortController();
    let writes = 0;
    const onEvent = ({ type }) => type === "call-start" && stop.abort();
    const tool = make({ onEvent, tools: { write: plain(() => writes++) } });
    expect([await kindOf(tool, "return write()", stop), writes]).toEqual(["aborted", 0]);
  });

  test("a handler hears of an abort in its own caller's async context", async () => {
    const [user, stop, started] = [new AsyncLocalStorage(), new AbortController(), Promise.withResolvers()];
    let heardBy;
    const wait = defineTool({
      description: "Waits.",
      parameters: Type.Object({}),
      handler: (_, { signal }) => {
        signal.onabort = () => {
          heardBy = user.getStore();
        };
        started.resolve();
        return new Promise(() => {});
      },
    });
    const running = user.run("owner", () => make({ tools: { wait } }).run("return wait()", stop));
    await started.promise;
    user.run("other", () => stop.abort());
    await running;
    expect(heardBy).toBe("owner");
  });

  test("a call behind a large result starts, though a timer's message was the one to clear the ring", async () => {
    const tool = make({ tools: { large: plain(() => "x".repeat(600_000)) } });
    const code = `setInterval(() => {}, 0); let sum = 0;
      for (let i = 0; i < 400; i++) sum += (await Promise.all([large(), echo(1)]))[1];
      return sum`;
    expect(await resultOf(tool, code)).toBe(400);
  });

  test("a signal in place of the options is refused", async () => {
    expect(await kindOf(make(), "return 1", AbortSignal.abort())).toBe("input");
  });
});
