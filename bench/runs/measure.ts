// Times one side, in a process of its own, under Bun or Node: measure.ts <module> <argument> <ms a workload> <set>
import { setTimeout as sleep } from "node:timers/promises";
import { measure } from "mitata";
import type { Sandbox } from "./workloads.ts";

export type Pace = "paced" | "back to back";
export type Measured = Record<string, { value: unknown } & Record<Pace, number>>;

const [module, argument, budget, set] = process.argv.slice(2);
const { tools, WORKLOADS }: typeof import("./workloads.ts") = await import(`./${set}.ts`);
const sandbox: Sandbox = await (await import(`./${module}.ts`)).default(tools, argument);
const budgetMs = Number(budget);
let runs = 0;

async function medianMs(body: string, pace: Pace): Promise<number> {
  const source = async (): Promise<string> => {
    if (pace === "paced") await sleep(1);
    // No side may reuse compiled code.
    return `const run${runs++} = ${runs}; ${body}`;
  };
  const { p50 } = await measure(
    function* () {
      yield { 0: source, bench: (code: string) => sandbox(code) };
    },
    { batch_threshold: 0, min_cpu_time: budgetMs * 1e6, min_samples: 5, max_samples: budgetMs * 2 },
  );
  return p50 / 1e6;
}

const measured: Measured = {};
for (const [name, body] of Object.entries(WORKLOADS)) {
  const value = await sandbox(body);
  for (const start = performance.now(); performance.now() - start < budgetMs / 2;) await sandbox(body);
  measured[name] = {
    value,
    paced: await medianMs(body, "paced"),
    "back to back": await medianMs(body, "back to back"),
  };
}
console.log(JSON.stringify(measured));
process.exit(0);
