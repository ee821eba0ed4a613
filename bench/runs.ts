// The workloads, beside the peers: bun bench/runs.ts [--rounds 3] [--other] [--busy] [--only side,side] [--json file]

import { parseArgs } from "node:util";
import { median } from "./median";
import { engines } from "./package.json";
import type { Measured, Pace } from "./runs/measure";

export type Medians = Record<Pace, Record<string, Record<string, number>>>;

const { values: options } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    ms: { type: "string", default: "300" },
    other: { type: "boolean" },
    busy: { type: "boolean" },
    only: { type: "string" },
    json: { type: "string" },
  },
});

const set = options.other ? "other-workloads" : "workloads";
const bun = process.execPath;
const node = Bun.which("node");
const sides: Record<string, [runtime: string, module: string, argument: string]> = {
  ffi: [bun, "ours", "ffi"],
  worker: [bun, "ours", "worker"],
  run: [bun, "vercel-run", ""],
  quickjs: [bun, "quickjs", ""],
};
if (node && Bun.semver.satisfies((await Bun.$`${node} --version`.text()).trim(), engines.node)) {
  sides["isolated-vm"] = [node, "isolated-vm", ""];
} else console.log(`isolated-vm is left out: it needs Node ${engines.node} on PATH.`);
const chosen = Object.entries(sides).filter(([name]) => options.only?.split(",").includes(name) ?? true);

using load = new DisposableStack();
for (let core = 0; options.busy && core < navigator.hardwareConcurrency; core++) {
  load.adopt(Bun.spawn([bun, "--no-orphans", "-e", "for (;;);"]), (child) => child.kill());
}

// The sides take turns, so that a noisy moment does not fall on one of them alone.
const rounds: Record<string, Measured[]> = {};
for (let round = 0; round < Number(options.rounds); round++) {
  for (const [name, [runtime, ...side]] of chosen) {
    rounds[name] ??= [];
    // Node can crash as it exits with isolated-vm loaded, when its figures are already out.
    const { stdout, stderr } =
      await Bun.$`${runtime} ${import.meta.dir}/runs/measure.ts ${side} ${options.ms} ${set}`
        .quiet()
        .nothrow();
    if (stdout.length === 0) throw new Error(`${name} failed: ${stderr}`);
    rounds[name].push(JSON.parse(stdout.toString()));
  }
}

const medians: Medians = { paced: {}, "back to back": {} };
for (const workload of Object.keys((await import(`./runs/${set}.ts`)).WORKLOADS)) {
  const values = Object.values(rounds).flatMap((all) => all.map((round) => round[workload]?.value));
  if (!values.every((value) => Bun.deepEquals(value, values[0]))) {
    throw new Error(`The sides disagree on "${workload}": ${JSON.stringify(values)}`);
  }
  for (const pace of Object.keys(medians) as Pace[]) {
    medians[pace][workload] = Object.fromEntries(
      Object.entries(rounds).map(([name, all]) => [
        name,
        median(all.map((round) => round[workload]?.[pace] as number)),
      ]),
    );
  }
}

function row(times: Record<string, number>): Record<string, number> {
  const { ffi = Number.NaN, worker: _, ...peers } = times;
  const ratios = {
    "run ÷ ffi": peers.run ?? Number.NaN,
    "fastest peer ÷ ffi": Math.min(...Object.values(peers)),
  };
  return Object.fromEntries(
    [...Object.entries(times), ...Object.entries(ratios).map(([name, ms]) => [name, ms / ffi] as const)]
      .filter(([, value]) => Number.isFinite(value))
      .map(([name, value]) => [name, Number(value.toPrecision(3))]),
  );
}

for (const [pace, table] of Object.entries(medians)) {
  console.log(`\nMedian ms a run, ${pace}${options.busy ? ", every core busy" : ""}`);
  console.table(Object.fromEntries(Object.entries(table).map(([workload, times]) => [workload, row(times)])));
}
if (options.json) await Bun.write(options.json, JSON.stringify(medians));
