// Start-up, throughput and idle memory, on Linux: bun bench/pool.ts

import { measure } from "mitata";
import { type Backend, codeModeTool } from "../src";
import { median } from "./median";
import { plainTools } from "./runs/ours";
import { privateMb } from "./runs/private-memory";
import { tools, WORKLOADS } from "./runs/workloads";

const CALLERS = 32;
const RUNS_A_CALLER = 100;
const rounded = (value: number): number => Number(value.toPrecision(3));

async function firstResultMs(backend: Backend, kind: "plain" | "schema"): Promise<number> {
  const times: number[] = [];
  while (times.length < 21)
    times.push(
      await Bun.$`${process.execPath} ${import.meta.dir}/runs/first-result.ts ${backend} ${kind}`.json(),
    );
  return rounded(median(times));
}

async function underLoad(
  backend: Backend,
  body: string,
  poolSize = 8,
): Promise<{ runsASecond: number; idleMb: number }> {
  await using tool = codeModeTool({ backend, poolSize, tools: plainTools(tools) });
  let serial = 0;
  async function caller(): Promise<void> {
    for (let run = 0; run < RUNS_A_CALLER; run++) {
      const { error } = await tool.run(`const run${serial++} = 0; ${body}`);
      if (error) throw new Error(error.message);
    }
  }
  const { p50 } = await measure(() => Promise.all(Array.from({ length: CALLERS }, caller)), {
    min_samples: 5,
    max_samples: 5,
  });
  await Bun.sleep(500);
  return {
    runsASecond: rounded((CALLERS * RUNS_A_CALLER * 1e9) / p50),
    idleMb: rounded(Math.max(...tool.stats().pids.map(privateMb))),
  };
}

for (const backend of ["ffi", "worker"] as const) {
  const trivial = await underLoad(backend, WORKLOADS["return 1+1"]);
  const twoCalls = await underLoad(backend, WORKLOADS["fetch 20 rows, sort, fetch one"]);
  const narrow = await underLoad(backend, WORKLOADS["return 1+1"], navigator.hardwareConcurrency);
  console.log(backend, {
    "import to first result, ms": await firstResultMs(backend, "plain"),
    "the same with a schema tool, ms": await firstResultMs(backend, "schema"),
    [`runs a second from ${CALLERS} callers`]: trivial.runsASecond,
    "the same with one isolate a core": narrow.runsASecond,
    "the same with two calls a run": twoCalls.runsASecond,
    "largest idle isolate afterwards, MB": Math.max(trivial.idleMb, twoCalls.idleMb),
  });
}
