import { MemoryGauge, type MemoryUse, setResourceLimit, trimHeap } from "../../ffi/memory";
import { isLinux } from "../../ffi/platform";
import { retainableBytes } from "../wire/messages";

/** The allocators map memory ahead of need, in steps of up to 64 MB, and abort if refused. */
const MAPPING_SLACK = 96 * 2 ** 20;
/** Several times what one core can fill. */
const MAX_BYTES_PER_MS = 100e6;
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
    this.settle();
    // What would not go is no reason to try again after every run.
    this.#leanBytes = Math.max(this.#initial.resident, this.#baseline.resident - BLOAT / 2);
  }

  /** Judges the run that just ended, after `ms`. One too brief to reach the limit does not wait for a reading. */
  judge(ms: number, extraBytes: number): "over" | "spent" | "fine" {
    const before = this.#baseline.resident;
    if (ms * MAX_BYTES_PER_MS >= this.#limit) this.settle();
    if (this.#baseline.resident - before > this.#limit + extraBytes) return "over";
    return this.#isOverfull ? "spent" : "fine";
  }

  /** Makes what is in memory now the next run's starting point. */
  settle(): void {
    const before = this.#baseline.mapped;
    this.#baseline = this.#gauge.read();
    if (this.#baseline.mapped !== before && !this.#isOverfull) this.#limitMappings();
  }

  get #isOverfull(): boolean {
    const { resident, mapped } = this.#baseline;
    return resident - this.#initial.resident > retainableBytes(this.#limit) || mapped > this.#maxMapped;
  }

  #limitMappings(): void {
    const room = this.#limit + MAPPING_SLACK;
    if (isLinux) setResourceLimit("data", this.#baseline.mapped + room, this.#maxMapped + room);
  }
}
