// Load and faults on both backends: bun bench/soak.ts [runs] [seed]
import { soak } from "./soak/soak";

const [runs = 200_000, seed = 1] = Bun.argv.slice(2).map(Number);

for (const backend of ["ffi", "worker"] as const) {
  const start = performance.now();
  const { samples, ...report } = await soak(backend, runs, seed);
  console.log(`${backend}: ${runs} runs in ${((performance.now() - start) / 1000).toFixed(0)} s`, report);
  console.table(samples);
  const growthMb = (samples.at(-1)?.heapMb ?? 0) - (samples[0]?.heapMb ?? 0);
  if (report.wrong.length || report.descriptorsLeft > 0 || report.childrenLeft > 0 || growthMb > 10) {
    process.exitCode = 1;
  }
}
