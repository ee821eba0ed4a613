// Usage: bun bench/resume.ts [postgres://...]. Needs `bun install` in bench/.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measure } from "mitata";
import { createRunner, getHostFunctionContext } from "run";
import { type CodeModeOptions, codeModeTool, type RunResult } from "../src";
import { sqlStore } from "../src/durable/sql-store";

const folder = mkdtempSync(join(tmpdir(), "codemode-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const [postgresUrl] = Bun.argv.slice(2);
const urls = {
  "SQLite in memory": "sqlite://:memory:",
  "SQLite file": `sqlite://${join(folder, "runs.db")}`,
  ...(postgresUrl && { PostgreSQL: postgresUrl }),
};

const rowOf = (id: number) => ({ id, name: `Product ${id}`, price: id % 97, tags: ["new", "sale"] });
const rowsOf = (count: number) => Array.from({ length: count }, (_, id) => rowOf(id));
const totalOf = (count: number): number => rowsOf(count).reduce((sum, { price }) => sum + price, 0);
const programOf = (calls: number, ending: string): string =>
  `let total = 0; for (let id = 0; id < ${calls}; id++) total += (await shop.get(id)).price; ${ending}`;
const PAYS = "return await shop.pay(total)";

const plain = (handler: (value: never) => unknown, needsApproval = false) => ({
  description: "A tool.",
  tsSignature: "(value: number) => Promise<unknown>",
  handler: handler as (value: unknown) => unknown,
  needsApproval,
});
const shop = { get: plain(rowOf), list: plain(rowsOf), pay: plain((total) => total, true) };
const toolWith = (options: Partial<CodeModeOptions>) => codeModeTool({ tools: { shop }, ...options });

async function medianMs(work: () => Promise<unknown>, expected: unknown): Promise<number> {
  const checked = async (): Promise<void> => {
    const value = await work();
    if (value !== expected) throw new Error(`Expected ${expected}, but got ${Bun.inspect(value)}.`);
  };
  await checked();
  const { p50 } = await measure(checked, { min_cpu_time: 7e8, min_samples: 5, batch_threshold: 0 });
  return Number((p50 / 1e6).toFixed(2));
}

const outcomeOf = ({ result, error }: RunResult): unknown => error ?? result;

const peer = createRunner({ continuationSecret: crypto.randomUUID(), limits: { maxBridgeRequests: 2000 } });
const hostFunctions = {
  shop: {
    get: rowOf,
    pay(total: number): number {
      const { interrupt, resume } = getHostFunctionContext();
      return resume ? total : interrupt({ total });
    },
  },
};

async function peerCycle(source: string): Promise<unknown> {
  const first = await peer.run({ source, hostFunctions });
  if (first.status !== "interrupted") return first;
  const resolutions = first.interruptions.map(({ id }) => ({ interruptionId: id, value: true }));
  const second = await peer.run({ source, hostFunctions, continuation: first.continuation, resolutions });
  return second.status === "completed" ? second.value : second;
}

const cycles = [];
for (const calls of [100, 1000]) {
  const code = programOf(calls, PAYS);
  const peerMs = await medianMs(() => peerCycle(code), totalOf(calls));
  cycles.push({ calls, engine: "run (signed token, no store)", ms: peerMs, "times faster": 1 });
  for (const [name, url] of Object.entries(urls)) {
    await using store = sqlStore(url);
    await using tool = toolWith({ store });
    const ms = await medianMs(async () => {
      const { paused, error } = await tool.run(code);
      if (!paused) return error;
      const decisions = Object.fromEntries(paused.approvals.map(({ id }) => [id, true]));
      return outcomeOf(await tool.resume(paused.runId, decisions));
    }, totalOf(calls));
    cycles.push({
      calls,
      engine: `bun-codemode, ${name}`,
      ms,
      "times faster": Number((peerMs / ms).toFixed(1)),
    });
  }
}
console.log("Run to the pause, then resume to the end (median)");
console.table(cycles);

const unpaused = [];
for (const [program, ending] of [
  ["100 calls", "return total"],
  ["100 calls, may pause", `if (total >= 0) return total; ${PAYS}`],
  ["100 calls, may pause, reads the clock", `if (Date.now() > 0) return total; ${PAYS}`],
] as const) {
  await using store = sqlStore(urls["SQLite file"]);
  const time = async (options: Partial<CodeModeOptions>): Promise<number> => {
    await using tool = toolWith(options);
    return await medianMs(() => tool.run(programOf(100, ending)).then(outcomeOf), totalOf(100));
  };
  unpaused.push({ program, "no store, ms": await time({}), "store, ms": await time({ store }) });
}
console.log("Runs that never pause (median)");
console.table(unpaused);

const sessions = [];
const SUM = "return state.rows.reduce((sum, row) => sum + row.price, 0)";
for (const rows of [10_000, 100_000]) {
  for (const [name, url] of Object.entries({ "no store": undefined, ...urls })) {
    if (url === urls["SQLite in memory"]) continue;
    await using store = url ? sqlStore(url) : undefined;
    await using tool = toolWith({ store, memoryLimit: 256 });
    const session = crypto.randomUUID();
    const turn = (code: string): Promise<unknown> => tool.run(code, { session }).then(outcomeOf);
    await turn(`state.rows = await shop.list(${rows}); return 1`);
    const read = await medianMs(() => turn(SUM), totalOf(rows));
    const write = await medianMs(() => turn(`state.turn = (state.turn ?? 0) + 1; ${SUM}`), totalOf(rows));
    sessions.push({ rows, store: name, "read, ms": read, "read and write, ms": write });
    await tool.deleteSession(session);
  }
}
console.log("One turn of a session (median)");
console.table(sessions);
