import { describe, expect, test } from "bun:test";
import { privateMb } from "../../bench/runs/private-memory";
import { soak } from "../../bench/soak/soak";
import { backends } from "../support/backends";
import { plain, sandboxes } from "../support/sandbox";

describe.each(backends)("load on %s", (backend) => {
  const make = sandboxes(backend);

  test("mixed, hostile and killed runs give no wrong result, and leave nothing behind", async () => {
    const { wrong, outcomes, kills, descriptorsLeft, childrenLeft } = await soak(backend, 4000, 1);
    expect(wrong).toEqual([]);
    expect(Object.keys(outcomes)).toEqual(
      expect.arrayContaining(["ok", "thrown", "aborted", "memory", "deadlock"]),
    );
    expect(kills).toBeGreaterThan(0);
    expect(Math.max(descriptorsLeft, childrenLeft)).toBeLessThanOrEqual(0);
  }, 120_000);

  test("an idle isolate gives back what its runs left, and still works", async () => {
    await using tool = make({ tools: {} });
    const code = "return Array.from({ length: 2e4 }, (_, n) => ({ n })).length";
    for (let run = 0; run < 30; run++) await tool.run(code);
    while (privateMb(tool.stats().pids[0]) > 15) await Bun.sleep(10);
    expect((await tool.run(code)).result).toBe(2e4);
    expect(tool.stats().spawned).toBe(1);
  }, 30_000);

  test("256 isolates can wait on a slow tool at once", async () => {
    const everyone = Promise.withResolvers();
    let waiting = 0;
    const gather = plain((n) => {
      if (++waiting === 256) everyone.resolve();
      return everyone.promise.then(() => n);
    });
    await using tool = make({ poolSize: 256, timeout: 120_000, tools: { gather } });
    const numbers = Array.from({ length: 256 }, (_, n) => n);
    const results = await Promise.all(numbers.map((n) => tool.run(`return await gather(${n})`)));
    expect(results.map(({ result, error }) => error ?? result)).toEqual(numbers);
  }, 120_000);
});
