// Taken now, so that a test's fake timers stop neither the pool nor a run's clock.
export const { setImmediate, setInterval, clearInterval, setTimeout, clearTimeout } = globalThis;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Bun marks its fake timers so. They move every clock that there is. */
export function clocksAreFaked(): boolean {
  return "clock" in globalThis.setTimeout;
}
