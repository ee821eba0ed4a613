import { MemoryGauge } from "../../ffi/memory";
import { clearInterval, setInterval } from "./timers";

const INTERVAL_MS = 3;

const active = new Set<MemoryWatch>();
let timer: Timer | undefined;

/** Enforces the memory limit on an isolate's resident size, for which the kernel has no limit of its own. */
export class MemoryWatch {
  readonly #gauge: MemoryGauge;
  readonly #lookIn: () => boolean;
  readonly #onExceeded: () => void;
  #ceiling = 0;

  /** `lookIn` is called every few ms of a run, and says whether the isolate is computing. */
  constructor(pid: number, lookIn: () => boolean, onExceeded: () => void) {
    this.#gauge = new MemoryGauge(pid);
    this.#lookIn = lookIn;
    this.#onExceeded = onExceeded;
  }

  start(ceilingBytes: number): void {
    this.#ceiling = ceilingBytes;
    active.add(this);
    timer ??= setInterval(MemoryWatch.#checkAll, INTERVAL_MS).unref();
  }

  stop(): void {
    active.delete(this);
  }

  [Symbol.dispose](): void {
    this.stop();
    this.#gauge[Symbol.dispose]();
  }

  static #checkAll(): void {
    for (const watch of active) {
      if (watch.#lookIn() && watch.#gauge.read().resident > watch.#ceiling) watch.#onExceeded();
    }
    if (active.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  }
}
