import { MAX_TIMER_MS } from "../../wire/messages";
import type { GuestModule } from "../module";

interface Timer {
  callback: (...args: unknown[]) => unknown;
  args: unknown[];
  repeatMs: number | undefined;
}

const timersModule: GuestModule = (port) => {
  const timers = { __proto__: null } as Record<number, Timer>;
  const { apply } = Reflect;
  const { min, max } = Math;
  let lastId = 0;

  function checkCallback(callback: unknown): void {
    if (typeof callback !== "function") throw new TypeError("The callback must be a function");
  }

  function invoke(callback: Timer["callback"], args: unknown[]): void {
    try {
      apply(callback, undefined, args);
    } catch (error) {
      port.fail(error);
    }
  }

  const starter =
    (repeats: boolean) =>
    (callback: Timer["callback"], delay = 0, ...args: unknown[]): number => {
      checkCallback(callback);
      const delayMs = min(max(+delay || 0, 0), MAX_TIMER_MS);
      port.timers.set(++lastId, delayMs);
      timers[lastId] = { callback, args, repeatMs: repeats ? delayMs : undefined };
      return lastId;
    };

  function clear(id: number): void {
    if (timers[id] === undefined) return;
    delete timers[id];
    port.timers.clear(+id);
  }

  port.timers.onFire((id) => {
    const timer = timers[id];
    if (timer === undefined) return;
    if (timer.repeatMs === undefined) delete timers[id];
    else port.timers.set(id, timer.repeatMs);
    invoke(timer.callback, timer.args);
  });

  async function later(callback: Timer["callback"]): Promise<void> {
    await undefined;
    invoke(callback, []);
  }

  return {
    setTimeout: starter(false),
    setInterval: starter(true),
    clearTimeout: clear,
    clearInterval: clear,
    queueMicrotask(callback: Timer["callback"]): void {
      checkCallback(callback);
      later(callback);
    },
  };
};

export default timersModule;
