// Taken now, so that a test's fake timers stop neither the pool nor a run's clock.
export const { setImmediate, setInterval, clearInterval, setTimeout, clearTimeout } = globalThis;
