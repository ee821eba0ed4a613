/** JavaScriptCore's options for the engine that runs programs, as the variables that it reads at its start. */
export function engineOptions(prefix: "JSC_" | "BUN_JSC_", memoryBytes: number): Record<string, string> {
  const options = {
    // Makes the collector work harder as the heap nears the limit.
    forceRAMSize: memoryBytes,
    // A program must not outrun the collector, or its garbage would hit the limit.
    useConcurrentGC: 0,
    numberOfGCMarkers: 1,
    forceMiniVMMode: 1,
    smallHeapSize: 8 * 2 ** 20,
    thresholdForOptimizeAfterWarmUp: 20_000,
    thresholdForOptimizeAfterLongWarmUp: 20_000,
    thresholdForOptimizeSoon: 20_000,
  };
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [prefix + name, String(value)]));
}
