/** For every JavaScriptCore in an isolate: garbage must not count against the memory limit. */
function collectorOptions(memoryBytes: number): Record<string, number> {
  return {
    forceRAMSize: memoryBytes,
    // A program must not outrun the collector.
    useConcurrentGC: 0,
    numberOfGCMarkers: 1,
    // No timer ever fires in an isolate, so what a collection leaves for later would stay.
    sweepSynchronously: 1,
    useGenerationalGC: 0,
    smallHeapSize: 8 * 2 ** 20,
    smallHeapGrowthFactor: 1.3,
    mediumHeapGrowthFactor: 1.3,
  };
}

/** Most code in a fresh context never runs long enough to repay its compiling, which takes a core from the host. */
const LATE_JIT = {
  thresholdForJITAfterWarmUp: 10_000,
  thresholdForOptimizeAfterWarmUp: 20_000,
  thresholdForOptimizeAfterLongWarmUp: 20_000,
  thresholdForOptimizeSoon: 20_000,
};

function variables(prefix: "JSC_" | "BUN_JSC_", options: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [prefix + name, String(value)]));
}

/** The variables that the engine which runs programs reads at its start. */
export function engineOptions(prefix: "JSC_" | "BUN_JSC_", memoryBytes: number): Record<string, string> {
  return variables(prefix, {
    ...collectorOptions(memoryBytes),
    ...LATE_JIT,
    // A tail call would drop the failing line from a stack trace.
    useTailCalls: 0,
    // It reads the clock behind the back of a replay, and only one of the engines has it.
    useTemporal: 0,
  });
}

/** The same for Bun's engine where it runs only the pump. */
export function pumpOptions(memoryBytes: number): Record<string, string> {
  return variables("BUN_JSC_", {
    ...collectorOptions(memoryBytes),
    useGenerationalGC: 1,
    smallHeapSize: 2 * 2 ** 20,
    useFTLJIT: 0,
    // A compiler thread would take the core that the host or this isolate is spinning on.
    useConcurrentJIT: 0,
  });
}
