import { nap } from "../../ffi/libc";
import { SharedMemory } from "../../ffi/shared-memory";
import { closeDescriptor, doorbellStaysSilent, ringDoorbell, waitForDoorbell } from "../../ffi/sockets";
import { CHANNEL_BYTES, Channel } from "../wire/channel";
import { DOORBELL_FD, MEMORY_FD, type Message } from "../wire/messages";
import { SpinBudget } from "../wire/spin-budget";

const HANDOVER_MICROSECONDS = 30;

/** The isolate's end of the channel. It blocks, since an isolate has nothing else to do. */
export class HostLink {
  readonly #channel: Channel;
  readonly #betweenRuns = new SpinBudget();
  readonly #withinRun = new SpinBudget();
  readonly #canReceive = (): boolean => this.#channel.canReceive();
  readonly #canFlush = (): boolean => this.#channel.canFlush();

  constructor() {
    const { buffer } = new SharedMemory(MEMORY_FD, CHANNEL_BYTES);
    closeDescriptor(MEMORY_FD);
    this.#channel = new Channel(buffer, "isolate", () => ringDoorbell(DOORBELL_FD), Number.POSITIVE_INFINITY);
  }

  get hasMessage(): boolean {
    return this.#channel.canReceive();
  }

  get sharesCore(): boolean {
    return this.#channel.sharesCore;
  }

  send(op: number, id = 0, text = "", more = false): void {
    this.#channel.send(op, id, text, more);
    while (this.#channel.congested) {
      this.#waitUntil(this.#canFlush, this.#withinRun);
      this.#channel.flush();
    }
  }

  receive(running: boolean): Message {
    for (;;) {
      this.#waitUntil(this.#canReceive, running ? this.#withinRun : this.#betweenRuns);
      const message = this.#channel.receive();
      if (message) return message;
    }
  }

  /** On a busy machine the host may be waiting for this very core, to hand its caller the result. */
  letHostFinish(): void {
    if (this.#betweenRuns.coresAreBusy && !this.#channel.allTaken) nap(HANDOVER_MICROSECONDS);
  }

  /** Waits for the next run, and gives up after `ms`. */
  staysQuietFor(ms: number): boolean {
    this.#waitUntil(this.#canReceive, this.#betweenRuns, ms);
    return !this.hasMessage;
  }

  #waitUntil(ready: () => boolean, budget: SpinBudget, patienceMs?: number): void {
    if (ready()) return;
    this.#channel.ring();
    if (budget === this.#withinRun && !this.sharesCore && budget.linger(ready)) return;
    const allowance = budget.allowance();
    if (allowance > 0) {
      const start = performance.now();
      while (!ready() && performance.now() - start < allowance) budget.yieldCore();
      budget.spent(performance.now() - start);
    }
    for (let silent = false; !silent && !ready();) {
      this.#channel.announceSleep();
      silent = patienceMs !== undefined && !ready() && doorbellStaysSilent(DOORBELL_FD, patienceMs);
      if (!silent && !ready() && !waitForDoorbell(DOORBELL_FD)) process.exit(0);
      this.#channel.announceAwake();
    }
  }
}
