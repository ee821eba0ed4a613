import { MemoryGauge, type MemoryUse, setResourceLimit } from "../../ffi/memory";
import { isLinux } from "../../ffi/platform";
import { retainableBytes } from "../wire/messages";

/** Bun maps its heap far ahead of need, so on `worker` the kernel's limit is only a backstop. */
const WORKER_MAPPING_SLACK = 512 * 2 ** 20;

/** Lets each run add `limit` bytes to what the isolate holds when the run starts. */
export class MemoryCap {
  readonly #gauge = new MemoryGauge("self");
  readonly #limit: number;
  readonly #kernelEnforced: boolean;
  readonly #initial: MemoryUse;
  #baseline: MemoryUse;

  constructor(limit: number, backend: "ffi" | "worker") {
    this.#limit = limit;
    this.#kernelEnforced = isLinux && backend === "ffi";
    this.#initial = this.#gauge.read();
    this.#baseline = this.#initial;
    this.#apply();
  }

  get residentKb(): number {
    return Math.ceil(this.#baseline.resident / 1024);
  }

  /** Call between runs. */
  rebase(): void {
    const mappedBefore = this.#baseline.mapped;
    this.#baseline = this.#gauge.read();
    if (this.#baseline.mapped !== mappedBefore) this.#apply();
  }

  /** Whether the run that just ended is over its limit, and else whether it left too much behind. */
  verdict(): "over" | "spent" | "fine" {
    const { resident, mapped } = this.#gauge.read();
    if (!this.#kernelEnforced && resident - this.#baseline.resident > this.#limit) return "over";
    const kept = this.#kernelEnforced ? mapped - this.#initial.mapped : resident - this.#initial.resident;
    return kept > retainableBytes(this.#limit) ? "spent" : "fine";
  }

  #apply(): void {
    if (!isLinux) return;
    const room = this.#limit + (this.#kernelEnforced ? 0 : WORKER_MAPPING_SLACK);
    const ceiling = this.#initial.mapped + 2 * retainableBytes(this.#limit) + room;
    setResourceLimit("data", Math.min(this.#baseline.mapped + room, ceiling), ceiling);
  }
}
