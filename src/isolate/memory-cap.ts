import { MemoryGauge, type MemoryUse, setResourceLimit, trimHeap } from "../../ffi/memory";
import { isLinux } from "../../ffi/platform";
import { retainableBytes } from "../wire/messages";

/** The allocators map memory ahead of need, in steps of up to 64 MB, and abort if refused. */
const MAPPING_SLACK = 96 * 2 ** 20;
const BLOAT = 5 * 2 ** 20;

/**
 * The isolate's part in the memory limit. The host kills a run whose resident size passes the limit;
 * the kernel refuses mappings a little further on, even while the host is not looking.
 */
export class MemoryCap {
  readonly #gauge = new MemoryGauge("self");
  readonly #limit: number;
  readonly #initial: MemoryUse;
  readonly #maxMapped: number;
  #baseline: MemoryUse;
  #leanBytes: number;

  constructor(limit: number) {
    this.#limit = limit;
    this.#initial = this.#gauge.read();
    this.#maxMapped = this.#initial.mapped + retainableBytes(limit) + MAPPING_SLACK;
    this.#baseline = this.#initial;
    this.#leanBytes = this.#initial.resident;
    // Its function must be bound before lockdown.
    trimHeap();
    this.#limitMappings();
  }

  get residentKb(): number {
    return Math.ceil(this.#baseline.resident / 1024);
  }

  get isBloated(): boolean {
    return this.#baseline.resident > this.#leanBytes + BLOAT;
  }

  shrink(): void {
    Bun.gc(true);
    trimHeap();
    this.#baseline = this.#gauge.read();
    // What would not go is no reason to try again after every run.
    this.#leanBytes = Math.max(this.#initial.resident, this.#baseline.resident - BLOAT / 2);
    this.#limitMappings();
  }

  /** Judges the run that just ended, and makes what it left the next run's starting point. */
  settle(): "over" | "spent" | "fine" {
    const before = this.#baseline;
    const now = this.#gauge.read();
    this.#baseline = now;
    if (now.resident - before.resident > this.#limit) return "over";
    if (now.resident - this.#initial.resident > retainableBytes(this.#limit) || now.mapped > this.#maxMapped)
      return "spent";
    if (now.mapped !== before.mapped) this.#limitMappings();
    return "fine";
  }

  #limitMappings(): void {
    const room = this.#limit + MAPPING_SLACK;
    if (isLinux) setResourceLimit("data", this.#baseline.mapped + room, this.#maxMapped + room);
  }
}
