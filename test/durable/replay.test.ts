import { Database } from "bun:sqlite";
import { describe, expect, setDefaultTimeout, spyOn, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { defineTool } from "../../src";
import { backends } from "../support/backends";
import { plain, sandboxes } from "../support/sandbox";
import { approveAll, bank, database } from "./support";

setDefaultTimeout(30_000);
const db = database("SQLite");

describe.each(backends)("replay on %s", (backend) => {
  const sandbox = sandboxes(backend);
  const host = ({ tools = {}, store = db.store(), ...options } = {}) => {
    const own = bank();
    return { ran: own.ran, tool: sandbox({ store, tools: { ...own.tools, ...tools }, ...options }) };
  };

  test("results and timers settle in their first order", async () => {
    const { tool } = host();
    const paused = await tool.run(`const order = [];
      const timer = (ms, value) => new Promise((done) => setTimeout(done, ms, value));
      const ticks = setInterval(() => order.push("tick"), 7);
      const all = [sleep(60, "a"), timer(30, "b"), sleep(1, "c")];
      for (const each of all) each.then((value) => order.push(value));
      const winner = await Promise.race(all);
      await Promise.all(all);
      clearInterval(ticks);
      await pay([winner, order]);
      return [winner, order]`);
    expect((await approveAll(tool, paused)).result).toEqual(paused.paused.approvals[0].input[0]);
  });

  test("a timer that is pending at the pause fires after the resume", async () => {
    const { tool } = host();
    const code = 'return await Promise.all([new Promise((done) => setTimeout(done, 200, "late")), pay(1)])';
    expect((await approveAll(tool, await tool.run(code))).result).toEqual(["late", "paid 1"]);
  });

  test("time and random values repeat, and the clock then moves on", async () => {
    const { tool } = host();
    const paused = await tool.run(`const start = Date.now();
      let spins = 0;
      while (Date.now() < start + 5) spins++;
      class Stamp extends Date {}
      const seen = [spins, Date(), new Date(), +new Stamp(), performance.now(), Math.random(), crypto.randomUUID(),
        new Intl.DateTimeFormat("en", { fractionalSecondDigits: 3 }).format(), Date.now()];
      await pay(seen);
      return { seen, now: Date.now() }`);
    await Bun.sleep(5);
    const resumedAt = Date.now();
    const { result } = await approveAll(tool, paused);
    expect(result.seen).toEqual(paused.paused.approvals[0].input[0]);
    expect(result.now).toBeGreaterThanOrEqual(resumedAt);
  });

  test("Date and Math.random are as they are in a run that cannot pause", async () => {
    const { tool } = host();
    const code = `const draws = Array.from({ length: 2000 }, Math.random);
      return [typeof pay, Date.name, Date.length, Date.UTC(2000), new Date(2000, 1), new Date("2000"), +new Date(undefined),
        new Date().constructor === Date, await echo(new Date()) instanceof Date, typeof Date(), new Set(draws).size,
        draws.every((n) => n >= 0 && n < 1), Math.round(draws.reduce((a, b) => a + b) / 200)]`;
    const { result } = await tool.run(code);
    expect(result).toEqual((await tool.run(code, { approve: () => true })).result);
    expect(result.at(-1)).toBe(5);
  });

  test("a program that needs the parser resumes in a new isolate", async () => {
    const code = "```ts\nconst n: number = await look(1);\nawait pay(n)\n```";
    expect((await approveAll(host().tool, await host().tool.run(code))).result).toBe("paid 1");
  });

  test("logs and calls are announced once, and the model cannot see how to approve", async () => {
    const events = [];
    const onEvent = ({ type, line, name }) =>
      (type === "log" || type === "call-start") && events.push(line ?? name);
    const { tool } = host({ onEvent });
    const paused = await tool.run('log("a"); await look(1); log("b"); await pay(2); log("c"); return 1');
    const text = tool.reply(paused);
    expect(JSON.parse(text)).toMatchObject({
      ok: false,
      awaitingApproval: ["pay"],
      calls: [{ name: "look" }],
    });
    expect(text).not.toMatch(new RegExp(`${paused.paused.runId}|${paused.paused.approvals[0].id}`));
    const { log, toolCalls } = await approveAll(tool, paused);
    expect([log, toolCalls.map(({ name }) => name)]).toEqual([
      ["a", "b", "c"],
      ["look", "pay"],
    ]);
    expect(events).toEqual(["a", "look", "b", "pay", "c"]);
  });

  test.each([
    ["await look(2); return await pay(1)", "now has other arguments"],
    ["await echo(1); return await pay(1)", "now goes to echo"],
    ["await look(1); return 1", "no longer makes call 2"],
    ["await look(1); pay(1); return await look(3)", "now also calls look"],
  ])("a replay that diverges makes no call, and keeps the run: %s", async (other, how) => {
    const code = "await look(1); return await pay(1)";
    const { tool } = host();
    const paused = await tool.run(code);
    const store = db.store();
    const readRun = store.readRun.bind(store);
    store.readRun = async (runId) => (await readRun(runId)).map((entry) => entry.replace(code, other));
    const changed = host({ store });
    expect([(await approveAll(changed.tool, paused)).error.message, changed.ran]).toEqual([
      expect.stringContaining(how),
      [],
    ]);
    expect((await approveAll(tool, paused)).result).toBe("paid 1");
  });

  test("a changed or missing tool stops a resume, and rewording does not", async () => {
    const ship = (properties) => ({
      ship: defineTool({
        description: "Ships.",
        parameters: Type.Object(properties),
        handler: () => "shipped",
      }),
    });
    const paused = await host({ tools: ship({ id: Type.String(), title: Type.String() }) }).tool.run(
      'await look(1); await pay(1); return await ship({ id: "a", title: "b" })',
    );
    for (const [tools, message] of [
      [ship({ id: Type.String(), title: Type.Number() }), "the schema of ship has changed"],
      [{}, "the tool ship is gone"],
    ]) {
      const { ran, tool } = host({ tools });
      const refused = await approveAll(tool, paused);
      expect([refused.error.message, ran]).toEqual([expect.stringContaining(message), []]);
      expect(JSON.parse(tool.reply(refused)).calls).toEqual([{ name: "look", ok: true }]);
    }
    const reworded = {
      ...ship({ title: Type.String({ description: "A title." }), id: Type.String() }),
      more: plain(() => 1),
    };
    expect((await approveAll(host({ tools: reworded }).tool, paused)).result).toBe("shipped");
  });

  test("the approved input runs, though a default is computed anew and the check has changed its mind", async () => {
    class Cents {
      constructor(count) {
        this.count = count;
      }
      format() {
        return `${this.count}c`;
      }
    }
    const charge = (needsApproval) => ({
      charge: defineTool({
        description: "Charges.",
        parameters: z.object({
          key: z.string().default(() => crypto.randomUUID()),
          amount: z.number().transform((count) => new Cents(count)),
        }),
        needsApproval,
        handler: ({ key, amount }) => [key, amount.format()],
      }),
    });
    const paused = await host({ tools: charge(true) }).tool.run("return await charge({ amount: 5 })");
    const { tool } = host({ tools: charge(() => false) });
    expect((await tool.resume(paused.paused.runId, {})).paused).toEqual(paused.paused);
    expect((await approveAll(tool, paused)).result).toEqual([paused.paused.approvals[0].input.key, "5c"]);
  });

  test("beside a field that cannot be copied, an approver sees what the schema made of the others", async () => {
    const url = z.string().transform((text) => new URL(text));
    const send = defineTool({
      description: "Sends.",
      parameters: z.object({
        url,
        mode: z.enum(["preview", "live"]).catch("live"),
        id: z.nullish(z.string()).transform((id) => id ?? crypto.randomUUID()),
        via: z.object({ proxy: url.prefault("a:b"), key: z.string().default(() => crypto.randomUUID()) }),
      }),
      needsApproval: true,
      handler: ({ url, via, ...others }) => ({
        ...others,
        url: url.href,
        via: { ...via, proxy: via.proxy.href },
      }),
    });
    const { tool } = host({ tools: { send } });
    const paused = await tool.run(
      'return send({ url: "a:c", mode: "dry", id: null, via: {}, dryRun: true })',
    );
    const { input } = paused.paused.approvals[0];
    expect(input).toEqual({
      url: "a:c",
      mode: "live",
      id: expect.any(String),
      via: { proxy: "a:b", key: expect.any(String) },
    });
    expect((await approveAll(tool, paused)).result).toEqual(input);
  });

  test("an approver sees the URL that a schema makes, and no other URL runs", async () => {
    let version = "v1";
    const parameters = z
      .object({ path: z.string() })
      .transform(({ path }) => ({ url: new URL(`https://a.example/${version}/${path}`) }));
    const send = defineTool({ description: "Sends.", parameters, needsApproval: true, handler: () => 1 });
    const { tool } = host({ tools: { send } });
    const paused = await tool.run('return send({ path: "wipe" })');
    expect(paused.paused.approvals[0].input).toEqual({ url: "https://a.example/v1/wipe" });
    version = "v2";
    expect((await approveAll(tool, paused)).error.message).toContain("another input");
  });

  test("a changed URL inside a Set is refused too, and a toJSON cannot hide what will run", async () => {
    class Secret {
      #text;
      constructor(text) {
        this.#text = text;
      }
      toJSON() {
        return "*".repeat(this.#text.length);
      }
    }
    let made = 0;
    const parameters = z.object({
      key: z.string().transform((text) => new Secret(text)),
      to: z.string().transform((text) => new Set([new URL(`${text}${made++}`)])),
    });
    const send = defineTool({ description: "Sends.", parameters, needsApproval: true, handler: () => 1 });
    const { tool } = host({ tools: { send } });
    const paused = await tool.run('return send({ key: "abc", to: "a:b" })');
    expect(paused.paused.approvals[0].input).toEqual({ key: "abc", to: new Set(["a:b0"]) });
    expect((await approveAll(tool, paused)).error.message).toContain("another input");
  });

  test("a field that the schema turns into a function is shown as it was sent, with the defaults beside it", async () => {
    const parameters = z.object({
      text: z.string().transform((text) => () => text),
      key: z.string().default(() => crypto.randomUUID()),
    });
    const handler = ({ text, key }) => ({ text: text(), key });
    const { tool } = host({
      tools: { send: defineTool({ description: "Sends.", parameters, needsApproval: true, handler }) },
    });
    const paused = await tool.run('return send({ text: "hi" })');
    expect((await approveAll(tool, paused)).result).toEqual(paused.paused.approvals[0].input);
  });

  test("defaults are shown and kept beside fields that the schema turns into a URL or a Buffer", async () => {
    const send = defineTool({
      description: "Sends.",
      parameters: z.object({
        key: z.string().default(() => crypto.randomUUID()),
        to: z.array(z.string().transform((text) => new URL(text))).transform((urls) => urls.slice(1)),
        body: z.string().transform((text) => Buffer.from(text)),
      }),
      needsApproval: true,
      handler: ({ key, to, body }) => [key, to[0].host, body.toString()],
    });
    const { tool } = host({ tools: { send } });
    const paused = await tool.run('return await send({ to: ["a:b", "https://a.example/"], body: "hi" })');
    const { key, to } = paused.paused.approvals[0].input;
    expect([typeof key, to]).toEqual(["string", ["https://a.example/"]]);
    expect((await approveAll(tool, paused)).result).toEqual([key, "a.example", "hi"]);
  });

  test("a recursive schema is the same wherever it comes in its process", async () => {
    const tools = () => ({
      save: defineTool({
        description: "Saves.",
        parameters: Type.Object({ tree: Type.Recursive((self) => Type.Array(self)) }),
        needsApproval: true,
        handler: () => "saved",
      }),
    });
    const paused = await host({ tools: tools() }).tool.run("return await save({ tree: [[]] })");
    expect((await approveAll(host({ tools: tools() }).tool, paused)).result).toBe("saved");
  });

  test("a write waits for another's lock on the file, and the host goes on meanwhile", async () => {
    const { tool } = host();
    await tool.run("state.n = 1; return 1", { session: "locked" });
    using other = new Database(db.url.slice("sqlite://".length));
    other.run("BEGIN IMMEDIATE");
    const saving = tool.run("return ++state.n", { session: "locked" });
    await tool.run("await new Promise((done) => setTimeout(done, 50)); return 1");
    other.run("COMMIT");
    expect(await saving).toMatchObject({ ok: true });
  });

  test("a resume takes its own context, and may ask live for the rest", async () => {
    const who = defineTool({
      description: "Who.",
      parameters: Type.Object({}),
      handler: (_, { context }) => context,
    });
    const { tool } = host({ tools: { who } });
    const paused = await tool.run("return [await who(), await pay(1), await pay(2), await who()]", {
      context: "a",
    });
    const { result } = await approveAll(tool, paused, { context: "b", approve: () => true });
    expect(result).toEqual(["a", "paid 1", "paid 2", "b"]);
  });

  test("a program that has failed does not pause", async () => {
    const { error, paused } = await host().tool.run("return await Promise.all([pay(1), fail()])");
    expect([error.message, paused]).toEqual(["boom", undefined]);
  });

  test("approved calls that start together share a write", async () => {
    const store = db.store();
    const { ran, tool } = host({ store });
    const paused = await tool.run("return Promise.all(Array.from({ length: 200 }, (_, i) => pay(i)))");
    const writes = spyOn(store, "appendToRun");
    expect((await approveAll(tool, paused)).ok).toBe(true);
    expect(new Set(ran).size).toBe(200);
    expect(writes.mock.calls.length).toBeLessThan(20);
  });

  test("if the store fails, the approved call does not start", async () => {
    const paused = await host().tool.run("return await pay(1)");
    const store = Object.assign(db.store(), { appendToRun: () => Promise.reject(new Error("disk full")) });
    const { ran, tool } = host({ store });
    for (const { error } of [await approveAll(tool, paused), await tool.run("return await pay(2)")])
      expect(error).toMatchObject({ kind: "crash", message: "The store failed: disk full" });
    expect(ran).toEqual([]);
  });
});
