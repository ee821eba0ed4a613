import { describe, expect, spyOn, test } from "bun:test";
import { AsyncLocalStorage } from "node:async_hooks";
import { defineTool, image } from "../../src";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";

describe.each(backends)("running programs on %s", (backend) => {
  const make = sandboxes(backend);
  const tool = make();

  test("gives the whole result", async () => {
    expect(await tool.run('log("hi"); return await echo(2) + 1')).toEqual({
      ok: true,
      result: 3,
      log: ["hi"],
      toolCalls: [{ name: "echo", args: [2], durationMs: expect.any(Number), ok: true }],
      attachments: [],
      durationMs: expect.any(Number),
      backend,
    });
    expect(await tool.handler({ code: 'await echo("secret"); return 1' })).toBe('{"ok":true,"result":1}');
  });

  test("a lazy promise gives what its `then` does, from a tool or a program", async () => {
    class Lazy extends Promise {
      constructor() {
        super((resolve) => resolve(null));
      }
      // biome-ignore lint/suspicious/noThenProperty: as in the OpenAI and Anthropic SDKs
      then(onValue) {
        onValue("lazy");
      }
    }
    const tool = make({ tools: { lazy: plain(() => new Lazy()) } });
    expect(await resultOf(tool, "return await lazy()")).toBe("lazy");
    expect(await resultOf(tool, `${Lazy}; return new Lazy()`)).toBe("lazy");
    expect(await resultOf(tool, `${Lazy}; return [new Lazy()]`)).toEqual(["lazy"]);
  });

  test("async handlers that await nothing settle in the order of their calls", async () => {
    const tool = make({
      tools: { good: plain(async () => "good"), bad: plain(() => Promise.reject("bad")) },
    });
    expect(await resultOf(tool, "return Promise.race([bad(), good()]).catch((e) => e.message)")).toBe("bad");
    expect(await resultOf(tool, "return Promise.race([good(), bad().catch(() => {})])")).toBe("good");
  });

  test("bad input is a result, not a rejection", async () => {
    for (const input of [undefined, null, {}, { code: 5 }, { code: " " }, "return 1"]) {
      expect(JSON.parse(await tool.handler(input)).error.kind).toBe("input");
    }
    expect(await kindOf(tool, "return 1", { session: 5 })).toBe("input");
    expect((await tool.run("return 1", { timeout: 5 })).error.message).toContain("option of codeModeTool");
    expect((await tool.run("return 1", { toolCallId: "a" })).result).toBe(1);
    expect((await tool.run("return state.rows")).error.message).toContain("no session");
  });

  test("handlers run concurrently, and each result comes when it is ready", async () => {
    const { promise: opened, resolve: open } = Promise.withResolvers();
    const gated = make({ tools: { gate: plain(() => opened), open: plain(open) } });
    const code = 'return await Promise.all([gate(), echo("late").then(open)])';
    expect(await resultOf(gated, code)).toEqual(["late", undefined]);
  });

  test("a call does not run the program's microtasks early", async () => {
    const code =
      "const order = []; Promise.resolve().then(() => order.push(2)); const p = echo(1); order.push(1); await p; return order";
    expect(await resultOf(tool, code)).toEqual([1, 2]);
  });

  test("arguments are copied when the call is made", async () => {
    const code =
      "const q = { page: 0 }; const all = []; while (q.page++ < 3) all.push(echo(q)); return Promise.all(all)";
    expect(await resultOf(tool, code)).toEqual([{ page: 1 }, { page: 2 }, { page: 3 }]);
  });

  test("a handler's error is a real Error, with no host stack, path or credentials", async () => {
    const failing = make({
      tools: {
        typed: plain(async () => {
          throw Object.assign(new TypeError("bad"), { status: 404, body: () => 1, config: { token: "t" } });
        }),
        named: plain(() => Promise.reject(Object.assign(new Error("no"), { name: "QuotaError" }))),
        text: plain(() => Promise.reject("just text")),
      },
    });
    const seen = await resultOf(
      failing,
      `const caught = await Promise.all([fail, typed, named, text].map((call) => call().catch((e) => e)));
       return caught.map((e) => [e instanceof Error, e instanceof TypeError, e.name, e.message, { ...e }, e.stack])`,
    );
    expect(seen.map((row) => row.slice(0, 5))).toEqual([
      [true, false, "Error", "boom", {}],
      [true, true, "TypeError", "bad", { status: 404 }],
      [true, false, "QuotaError", "no", {}],
      [true, false, "Error", "just text", {}],
    ]);
    expect(seen.map((row) => row[5])).toEqual(seen.map((row) => `${row[2]}: ${row[3]}`));
  });

  test("each format mark takes its own argument", async () => {
    const code =
      'log("%cTotal: %d", "color: red", 5); log("%j %s", { a: 1 }, "b"); log("%d%% of %s", 50, "rows"); log("5%%"); log("caf%c3", 404)';
    expect((await tool.run(code)).log).toEqual(["Total: 5", '{"a":1} b', "50% of rows", "5%%", "caf%c3 404"]);
  });

  test("the model sees an array that was used as a table, and a boxed value", async () => {
    const code = 'const [a, b] = [[], []]; a.paris = 3; b[5001] = "ann"; return { a, b, c: new Number(5) }';
    expect(JSON.parse(await tool.handler({ code })).result).toEqual({
      a: { paris: 3 },
      b: { 5001: "ann" },
      c: 5,
    });
    expect(JSON.parse(await tool.handler({ code: "return Object.assign([], { a: 1 })" })).result).toEqual({
      a: 1,
    });
  });

  test("an AggregateError gives its reasons, be it the program's or a tool's", async () => {
    const racing = make({ tools: { race: plain(() => Promise.any([Promise.reject(new Error("why"))])) } });
    const messageOf = async (code) => (await racing.run(code)).error.message;
    expect(await messageOf("return await race()")).toEndWith("why");
    expect(await messageOf('return await Promise.any([fail(), Promise.reject("no")])')).toEndWith("boom; no");
    expect(await messageOf('throw new AggregateError([..."abcdefg"], "All failed")')).toBe(
      "All failed: a; b; c; d; e; and 2 more",
    );
  });

  test("a logged AggregateError gives its reasons", async () => {
    const { log } = await tool.run("log(await Promise.any([fail()]).catch((error) => error)); return 1");
    expect(log[0]).toMatch(/^AggregateError: .*boom$/);
  });

  test.each([1, 2e4])(
    "the trace keeps arguments of %d characters and a shape, though a handler changes both",
    async (size) => {
      const cart = [{ sku: "a" }];
      const empty = (order) => {
        cart.length = 0;
        delete order.note;
      };
      const heard = [];
      const shop = make({
        tools: { cart: plain(() => cart), empty: plain(empty) },
        onEvent: (event) => event.type === "call-end" && heard.push(structuredClone(event.call.args)),
      });
      const run = await shop.run(`await cart(); await empty({ note: "x".repeat(${size}) }); throw 1`);
      expect(Object.freeze(run.toolCalls[1]).args).toEqual([{ note: "x".repeat(size) }]);
      expect(heard[1]).toEqual(run.toolCalls[1].args);
      expect(JSON.parse(shop.reply(run)).calls[0].returned).toBe("{ sku: string }[]");
    },
  );

  test("a tool's own bug stays on the line of its call", async () => {
    const buggy = make({ tools: { spread: plain((value) => [...value]) } });
    const { error } = await buggy.run("const a = await spread({});\nreturn [...a]");
    expect(error).toMatchObject({ message: expect.stringContaining("Spread syntax"), line: 1 });
  });

  test("errors give the line, a tool's too", async () => {
    expect((await tool.run("const a = 1;\nnull.x;\nreturn a")).error).toMatchObject({
      kind: "thrown",
      name: "TypeError",
      line: 2,
    });
    expect((await tool.run("await echo(1);\n\nreturn await fail()")).error).toMatchObject({
      message: "boom",
      line: 3,
    });
    expect((await tool.run("throw { code: 7 }; return 1")).error).toMatchObject({
      kind: "thrown",
      message: '{"code":7}',
    });
    expect((await tool.run("throw null; return 1")).error).toMatchObject({ kind: "thrown", message: "null" });
  });

  test("code cannot close the function that wraps it", async () => {
    const run = await tool.run("return 1 }); echo(1); (async function () {");
    expect([run.error?.kind, run.toolCalls]).toEqual(["syntax", []]);
  });

  test("a `return` in a string or an inner function does not pass for the program's", async () => {
    expect(await resultOf(tool, 'const s = "; return 2"; s')).toBe("; return 2");
    expect(await resultOf(tool, 'const a = "}"; function f() { return 2 } f() + 1')).toBe(3);
    expect(
      await resultOf(
        tool,
        "if (false) return 1; else log(1); if (true) if (false) return 2; else throw 3".replace(
          "throw",
          "return",
        ),
      ),
    ).toBe(3);
  });

  test("logs are captured, formatted and kept when the run is killed", async () => {
    const { log } = await tool.run(
      'console.log("a", 1, { b: [2n] }, () => {}); console.warn("%s of %d", "one", 2); log(); return 1',
    );
    expect(log).toEqual([expect.stringMatching(/^a 1 \{"b":\[.*2.*\]\} \[a function\]$/), "one of 2", ""]);
    const killed = await make({ timeout: 200 }).run('log("before"); for (;;) {} return 1');
    expect([killed.error?.kind, killed.log]).toEqual(["timeout", ["before"]]);
  });

  test("waits for calls that were not awaited, and reports their failures", async () => {
    const saved = [];
    const saving = make({ tools: { save: plain((value) => Bun.sleep(20).then(() => saved.push(value))) } });
    expect(
      await resultOf(saving, 'save(1); [2].forEach(async (n) => { await save(n); save(3) }); return "done"'),
    ).toBe("done");
    expect(saved).toEqual([1, 2, 3]);
    for (const code of [
      "fail()",
      "fail(); await sleep(10)",
      "[1].forEach(async () => { await fail() })",
      "echo(() => {})",
    ]) {
      expect(await tool.run(`${code}; return "done"`)).toMatchObject({
        ok: false,
        result: "done",
        error: { kind: "thrown" },
      });
    }
  });

  test("a failure that the program handles, however late, is not the run's", async () => {
    for (const code of [
      "const p = fail(); await sleep(10); try { await p } catch {}",
      "const p = fail(); await sleep(10); p.catch(() => {})",
      "await Promise.race([echo(1), sleep(10).then(fail)])",
      "await Promise.allSettled([fail(), fail()])",
    ]) {
      expect(await tool.run(`${code}; return 1`)).toMatchObject({ ok: true, log: [] });
    }
  });

  test("any other stray rejection is logged", async () => {
    expect(await tool.run('Promise.reject(new Error("stray")); return 1')).toMatchObject({
      ok: true,
      log: ["Unhandled rejection: Error: stray"],
    });
  });

  test("a program that throws still waits for its calls", async () => {
    const { error, toolCalls } = await tool.run("await Promise.all([sleep(20), fail()]); return 1");
    expect([error?.message, toolCalls.map(({ ok }) => ok)]).toEqual(["boom", [true, false]]);
  });

  test("timers fire in order, and do not outlast the program", async () => {
    const code = `const seen = []; setTimeout(() => seen.push("b"), 30); clearTimeout(setTimeout(() => seen.push("x")));
      let n = 0; const id = setInterval(() => { seen.push(++n); if (n === 2) { clearInterval(id); setTimeout(done, 40) } }, 0);
      queueMicrotask(() => seen.push("a")); let done; await new Promise((r) => { done = r }); setInterval(() => {}, 1); return seen.map(String).sort()`;
    expect(await resultOf(tool, code)).toEqual(["1", "2", "a", "b"]);
    expect(
      (await tool.run('setTimeout(() => { throw new Error("late") }); await sleep(30); return 1')).error
        ?.message,
    ).toBe("late");
  });

  test("tools can be reached by a computed name", async () => {
    const named = make({
      tools: {
        "my-ns": { "get-sum": plain((a, b) => a + b), other: plain(() => 0) },
        JSON: plain(() => "mine"),
      },
    });
    expect(
      await resultOf(named, 'return [await globalThis["ec" + "ho"](1), await my_ns["get" + "-sum"](1, 2)]'),
    ).toEqual([1, 3]);
    expect(
      await resultOf(named, "const { other } = my_ns; return [await other(), Object.keys(my_ns).sort()]"),
    ).toEqual([0, ["get-sum", "get_sum", "other"]]);
    expect(await resultOf(named, "return [JSON.stringify(1), await JSON_()]")).toEqual(["1", "mine"]);
  });

  test("images become attachments", async () => {
    const shots = make({
      tools: { shot: plain(() => ({ page: image(Uint8Array.of(1, 2, 3), "image/png") })) },
    });
    const { result, attachments } = await shots.run("return await shot()");
    expect(result).toEqual({ page: { type: "image", mimeType: "image/png", attached: true } });
    expect(attachments).toEqual([{ type: "image", mimeType: "image/png", data: "AQID" }]);
  });

  test("each handler sees its own caller's context and async context", async () => {
    const storage = new AsyncLocalStorage();
    const who = defineTool({
      description: "Who.",
      parameters: { type: "object" },
      handler: (_, call) => [{ ...call }.context, storage.getStore()],
    });
    const shared = make({ poolSize: 2, tools: { who } });
    const ids = [1, 2, 3, 4, 5, 6];
    const seen = await Promise.all(
      ids.map((id) => storage.run(id, () => resultOf(shared, "await who(); return who()", { context: id }))),
    );
    expect(seen).toEqual(ids.map((id) => [id, id]));
  });

  test("a tool can call run_code, even when outer runs hold the whole pool", async () => {
    const nesting = make({
      poolSize: 1,
      tools: {
        inner: plain(async (code) => (await nesting.run(code)).result),
        deep: plain(() => kindOf(nesting, "const k = await deep(); if (k !== 'ok') log(k); return 1")),
      },
    });
    expect(
      await Promise.all([1, 2, 3].map((n) => resultOf(nesting, `return inner("return echo(${n})")`))),
    ).toEqual([1, 2, 3]);
    expect(await resultOf(nesting, "return deep()")).toBe("ok");
    expect(nesting.stats().isolates).toBe(4);
  });

  test("events are live and in order, and a listener that throws costs nothing", async () => {
    const events = [];
    await make({ onEvent: (event) => events.push(`${event.runId} ${event.type}`) }).run(
      "log(1); await echo(1); return 1",
    );
    expect(events).toEqual(["1 run-start", "1 log", "1 call-start", "1 call-end", "1 run-end"]);
    using complaints = spyOn(console, "error").mockImplementation(() => {});
    expect(await resultOf(make({ onEvent: () => JSON.parse("{") }), "return echo(1)")).toBe(1);
    expect(complaints).toHaveBeenCalledTimes(4);
  });
});
