import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decide } from "../support";

const HOST = join(import.meta.dir, "../fixtures/host.ts");
// The timer leaves room for the result of `pay` to be written by itself.
const PROGRAM = `await look(1); const receipt = await pay(2);
  await new Promise((done) => setTimeout(done, 30)); return [receipt, await look(3)]`;
const FINISHED = { ok: true, result: ["pay 2", "look 3"] };

/** Starts a process for each job, lets them all go at once, and gives their results. */
async function together(...jobs) {
  const started = jobs.map(async (job) => {
    const child = Bun.spawn([process.execPath, HOST, JSON.stringify(job)], {
      stdin: "pipe",
      stderr: "inherit",
    });
    const reader = child.stdout.getReader();
    await reader.read();
    reader.releaseLock();
    return { job, child };
  });
  return Promise.all(
    (await Promise.all(started)).map(async ({ job, child }) => {
      child.stdin.end();
      const output = Buffer.concat(await Array.fromAsync(child.stdout)).toString();
      await child.exited;
      expect(child.signalCode ?? child.exitCode).toBe(job.dieAt ? "SIGKILL" : 0);
      return output ? JSON.parse(output) : undefined;
    }),
  );
}

export function processSuite(db) {
  function newLedger() {
    const ledger = join(db.folder, crypto.randomUUID());
    writeFileSync(ledger, "");
    return { ledger, ran: () => readFileSync(ledger, "utf8").split("\n").filter(Boolean) };
  }

  /** The process that pauses the run is killed as soon as it has answered. */
  async function pausedRun() {
    const { ledger, ran } = newLedger();
    const [paused] = await together({ url: db.url, ledger, code: PROGRAM, dieAt: "done" });
    return { ran, job: { url: db.url, ledger, runId: paused.paused.runId, decisions: decide(paused) } };
  }

  test.each(["before start", "after result"])("a resume killed %s is finished by the next", async (dieAt) => {
    const { ran, job } = await pausedRun();
    await together({ ...job, dieAt });
    expect(await together(job)).toMatchObject([FINISHED]);
    expect(ran()).toEqual(["look 1", "pay 2", "look 3"]);
  });

  test.each([
    ["after start", ["look 1"]],
    ["in pay", ["look 1", "pay 2"]],
    ["before result", ["look 1", "pay 2"]],
  ])("a resume killed %s leaves an unknown outcome, and no retry", async (dieAt, expected) => {
    const { ran, job } = await pausedRun();
    await together({ ...job, dieAt });
    const [{ error, toolCalls }] = await together(job);
    expect(error).toMatchObject({ kind: "crash", message: expect.stringMatching(/^Unknown outcome.* pay /) });
    expect(toolCalls).toMatchObject([
      { name: "look", ok: true },
      { name: "pay", args: [2], ok: false, error: expect.stringContaining("Unknown outcome") },
    ]);
    expect(ran()).toEqual(expected);
  });

  test("a resume killed as it ends leaves nothing to run again", async () => {
    const { ran, job } = await pausedRun();
    await together({ ...job, dieAt: "after end" });
    expect(await together(job)).toMatchObject([{ error: { kind: "input" } }]);
    expect(ran()).toEqual(["look 1", "pay 2", "look 3"]);
  });

  test("of processes that resume together, one finishes, and each call runs once", async () => {
    const { ran, job } = await pausedRun();
    const results = await together(job, job, job);
    expect(results.filter(({ ok }) => ok)).toMatchObject([FINISHED]);
    expect(ran()).toEqual(["look 1", "pay 2", "look 3"]);
  });

  test("hosts that start together on an empty database share its tables and one session", async () => {
    const code = "return state.n = (state.n ?? 0) + 1";
    const job = { url: await db.create(), code, session: "shared" };
    const results = await together(...Array(6).fill(job));
    expect(results.map(({ result, error }) => error ?? result).sort()).toEqual([1, 2, 3, 4, 5, 6]);
  });
}
