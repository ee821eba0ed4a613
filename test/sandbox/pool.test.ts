import { describe, expect, spyOn, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { backends } from "../support/backends";
import { isRunning, kindOf, plain, resultOf, sandboxes, until } from "../support/sandbox";

describe.each(backends)("the pool on %s", (backend) => {
  const make = sandboxes(backend);

  test("starts isolates on demand, up to poolSize, and never crosses results", async () => {
    const tool = make({ poolSize: 3 });
    expect(tool.stats()).toMatchObject({ isolates: 0, spawned: 0, backend });
    const numbers = Array.from({ length: 30 }, (_, n) => n);
    expect(await Promise.all(numbers.map((n) => resultOf(tool, `return sleep(5, ${n})`)))).toEqual(numbers);
    expect(tool.stats()).toMatchObject({ spawned: 3, running: 0, queued: 0, runs: 30 });
  });

  test("runs that compute on every core do not hold back another", async () => {
    const cores = navigator.hardwareConcurrency;
    const tool = make({ poolSize: cores + 1, timeout: 60_000 });
    const stop = new AbortController();
    const endless = Array.from({ length: cores }, () => kindOf(tool, "for (;;) {} return 1", stop));
    await until(() => tool.stats().running === cores);
    expect(await resultOf(tool, "return 1")).toBe(1);
    stop.abort();
    expect(await Promise.all(endless)).toEqual(endless.map(() => "aborted"));
  });

  test("a run that waits for a tool lets the next one start at once", async () => {
    const count = navigator.hardwareConcurrency + 2;
    const arrived = [];
    const meet = plain(() => new Promise((resolve) => arrived.push(resolve)));
    const tool = make({ poolSize: count, tools: { meet } });
    // The first round starts the isolates. In the second, the clock stands still.
    for (const frozen of [false, true]) {
      using _ = frozen ? spyOn(performance, "now").mockReturnValue(performance.now()) : undefined;
      const runs = Array.from({ length: count }, () => resultOf(tool, "return meet()"));
      await until(() => arrived.length === count);
      for (const resolve of arrived.splice(0)) resolve(1);
      expect(await Promise.all(runs)).toEqual(runs.map(() => 1));
    }
  });

  test("goes on across recycles", async () => {
    const tool = make({ recycleAfter: 2, poolSize: 1 });
    for (let n = 0; n < 7; n++) expect(await resultOf(tool, `return echo(${n})`)).toBe(n);
    expect(tool.stats().spawned).toBe(backend === "ffi" ? 1 : 4);
  });

  test("a killed isolate costs its own run, which is not retried", async () => {
    let calls = 0;
    const kill = plain(() => {
      calls++;
      process.kill(tool.stats().pids[0], "SIGKILL");
      return new Promise(() => {});
    });
    const tool = make({ poolSize: 1, tools: { kill } });
    expect(await Promise.all([kindOf(tool, "return kill()"), kindOf(tool, "return 1")])).toEqual([
      "crash",
      "ok",
    ]);
    expect(calls).toBe(1);
  });

  test("an isolate that dies while idle is replaced", async () => {
    const tool = make();
    await resultOf(tool, "return 1");
    process.kill(tool.stats().pids[0], "SIGKILL");
    await until(() => tool.stats().isolates === 0);
    expect(await resultOf(tool, "return 2")).toBe(2);
  });

  test("a run whose new isolate dies as it starts waits for one that works", async () => {
    const tool = make();
    await resultOf(tool, "return 1");
    const results = Promise.all([1, 2].map((n) => resultOf(tool, `return sleep(100, ${n})`)));
    await until(() => tool.stats().isolates === 2);
    process.kill(tool.stats().pids[1], "SIGKILL");
    expect(await results).toEqual([1, 2]);
  });

  test("a signal aborts a run that is queued, running or not yet begun", async () => {
    const tool = make({ poolSize: 1 });
    const [running, queued] = [new AbortController(), new AbortController()];
    const first = kindOf(tool, "for (;;) {} return 1", { signal: running.signal });
    const second = kindOf(tool, "return 1", { signal: queued.signal });
    await until(() => tool.stats().running === 1);
    queued.abort();
    expect([await second, tool.stats().queued]).toEqual(["aborted", 0]);
    running.abort();
    expect([await first, await kindOf(tool, "return 1", { signal: running.signal })]).toEqual([
      "aborted",
      "aborted",
    ]);
  });

  test("a full queue, or too long a wait, is busy", async () => {
    const short = make({ poolSize: 1, limits: { maxQueued: 2 } });
    expect(await Promise.all([1, 2, 3, 4].map(() => kindOf(short, "return 1")))).toEqual([
      "ok",
      "ok",
      "ok",
      "busy",
    ]);
    const impatient = make({ poolSize: 1, limits: { maxQueueWaitMs: 1 } });
    expect(await Promise.all([1, 2].map(() => kindOf(impatient, "return sleep(50)")))).toEqual([
      "ok",
      "busy",
    ]);
  });

  test("time in the queue is not the run's", async () => {
    const tool = make({ poolSize: 1, timeout: 400 });
    expect(await Promise.all([1, 2, 3, 4].map(() => kindOf(tool, "return sleep(150)")))).toEqual([
      "ok",
      "ok",
      "ok",
      "ok",
    ]);
  });

  test("the host's event loop turns while a program floods it", async () => {
    const tool = make({ limits: { maxCalls: 1e9 }, timeout: 60_000 });
    const abort = new AbortController();
    setTimeout(() => abort.abort(), 150);
    expect(await kindOf(tool, "for (;;) echo(1); return 1", { signal: abort.signal })).toMatch(
      /aborted|memory/,
    );
    expect(await kindOf(tool, "for (;;) await echo(1); return 1", { signal: AbortSignal.timeout(100) })).toBe(
      "aborted",
    );
  });

  test("an idle isolate sleeps, and the pool shrinks to nothing", async () => {
    const tool = make({ limits: { maxIdleMs: 50 } });
    await Promise.all([1, 2].map(() => resultOf(tool, "return sleep(100)")));
    const { pids } = tool.stats();
    await until(() =>
      pids.some((pid) => isRunning(pid) && /\) S /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))),
    );
    await until(() => tool.stats().isolates === 0 && !pids.some(isRunning));
    expect(await resultOf(tool, "return 1")).toBe(1);
  });

  test("dispose ends every run, and leaves no child, descriptor or mapping", async () => {
    const held = () => [
      readdirSync("/proc/self/fd").length,
      readFileSync("/proc/self/maps", "utf8").split("memfd:bun-codemode").length,
    ];
    const [descriptors, mappings] = held();
    const tool = make({ poolSize: 2 });
    const runs = ["for (;;) {} return 1", "return hang()", "return 1"].map((code) => kindOf(tool, code));
    await until(() => tool.stats().running === 2);
    const { pids } = tool.stats();
    await tool[Symbol.asyncDispose]();
    expect(await Promise.all([...runs, kindOf(tool, "return 1")])).toEqual([
      "aborted",
      "aborted",
      "aborted",
      "aborted",
    ]);
    expect(pids.filter(isRunning)).toEqual([]);
    await until(() => held()[0] <= descriptors && held()[1] <= mappings);
  });
});
