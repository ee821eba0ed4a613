import { describe, expect, spyOn, test } from "bun:test";
import * as fc from "fast-check";
import { CHANNEL_BYTES } from "../../src/wire/channel";
import { Op } from "../../src/wire/messages";
import { RING_BYTES } from "../../src/wire/ring";
import { plain, resultOf, sandboxes } from "../support/sandbox";

async function withLyingIsolates(work) {
  const { spawn } = Bun;
  using _ = spyOn(Bun, "spawn").mockImplementation((command, options) =>
    spawn(command.with(-2, `${import.meta.dir}/fixtures/lying-isolate.ts`), options),
  );
  return await work();
}

describe("an isolate that has been taken over", () => {
  const make = sandboxes("ffi");

  test.each([
    ["an unknown kind of message", [99, 0, ""]],
    ["a call to no tool", [Op.Call, 98, "[]"]],
    ["a call out of turn", [Op.Call, 1, "[]"]],
    ["a call with no list of arguments", [Op.Call, 0, "{}"]],
    ["a result that is no value", [Op.Returned, 0, '!["ref",0]']],
    ["an end with no outcome", [Op.End, 1, ""]],
  ])("costs one run when it sends %s", async (_, message) => {
    const tool = make();
    const { error } = await withLyingIsolates(() => tool.run(JSON.stringify([message])));
    expect(error).toMatchObject({ kind: "crash", message: expect.stringContaining("malformed") });
    expect(await resultOf(tool, "return 1")).toBe(1);
  });

  test("cannot reach a tool outside the whitelist, or one that needs approval", async () => {
    const ran = [];
    const tools = {
      hidden: plain(() => ran.push(1)),
      guarded: plain(() => ran.push(2), { needsApproval: true }),
    };
    const tool = make({ tools, toolWhitelist: ["echo", "guarded"] });
    const calls = [0, 1, 2, 3, 4, 5, 6].map((index) => [[Op.Call, index * 2, "[]"]]);
    const results = await withLyingIsolates(() => Promise.all(calls.map((c) => tool.run(JSON.stringify(c)))));
    expect(results.flatMap(({ toolCalls }) => toolCalls.map(({ name }) => name)).sort()).toEqual([
      "echo",
      "guarded",
    ]);
    expect(ran).toEqual([]);
  });

  test("cannot bring down the host, whatever it sends", async () => {
    const text = fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.json(),
      fc.constantFrom(
        "[1]",
        "[]",
        '"Error"\n{}\n[]',
        "NaN",
        "-1",
        "1e99",
        '!["sparse",4e9]',
        "[".repeat(20_000) + "]".repeat(20_000),
      ),
    );
    const message = fc.tuple(fc.integer({ min: Op.Ready, max: Op.End }), fc.oneof(fc.nat(2), fc.nat()), text);
    // The flags, and the counters and first frames of each ring.
    const starts = [0, CHANNEL_BYTES - 2 * RING_BYTES, CHANNEL_BYTES - RING_BYTES];
    const place = fc.tuple(fc.constantFrom(...starts), fc.constantFrom(0, 16, 32, 38, 39));
    const scribble = fc.tuple(
      place.map(([start, word]) => start / 4 + word),
      fc.integer(),
    );
    const step = fc.oneof({ arbitrary: message, weight: 5 }, { arbitrary: scribble, weight: 1 });
    const scripts = await fc.sample(fc.array(step, { minLength: 1 }), { seed: 20270103, numRuns: 120 });

    const tool = make({ poolSize: 4 });
    const replies = await withLyingIsolates(() =>
      Promise.all(scripts.map((script) => tool.handler({ code: JSON.stringify(script) }))),
    );
    expect(replies.map((reply) => typeof JSON.parse(reply).ok)).toEqual(scripts.map(() => "boolean"));
    await tool.dispose();
    expect(await resultOf(make(), "return 1")).toBe(1);
  }, 60_000);
});
