import type { Socket, Subprocess } from "bun";
import type { SharedMemory } from "../../ffi/shared-memory";
import { ringDoorbell } from "../../ffi/sockets";
import type { Backend } from "../code-mode/types";
import { Channel } from "../wire/channel";
import {
  type IsolateConfig,
  type Message,
  Op,
  ProtocolError,
  RUNTIME_BUNDLE,
  retainableBytes,
} from "../wire/messages";
import { bundleOf } from "./bundles";
import { MemoryWatch } from "./memory-watch";
import { linger, type Pollable, unwatch, watch } from "./poller";
import { spawnIsolate } from "./spawn";
import { clearTimeout, setTimeout } from "./timers";

/** The run that an isolate serves. */
export interface Tenant {
  /** If so, only the isolate can move the run on. */
  readonly hasNoCallOpen: boolean;
  /** May throw: the isolate then counts as having sent a malformed message. */
  onMessage(message: Message): void;
  /** All that was sent has reached the ring. */
  onDrained(): void;
  onLost(kind: "memory" | "crash", detail: string): void;
}

export interface StartFailure {
  reason: string;
  /** Whether the child itself gave up, hung or died, so that another engine may do better. */
  isOwn: boolean;
}

export interface IsolateOwner {
  readonly hasQueue: boolean;
  onReady(isolate: Isolate): void;
  /** The process was killed or has ended. `failure` is set if it never became ready. */
  onGone(isolate: Isolate, failure: StartFailure | undefined): void;
}

const START_TIMEOUT_MS = 30_000;
const MAX_POLL_MS = 0.25;
const MAX_CATCH_UP_POLLS = 40;
/** How the engine ends its process when it cannot do without an allocation. */
const ABORT_SIGNALS = ["SIGABRT", "SIGTRAP", "SIGILL"];

/** The host's handle on one child process. Nothing that the child sends is trusted. */
export class Isolate implements Pollable {
  /** Names of the bundles that the child already holds. */
  readonly bundles = new Set<string>();
  readonly backend: Backend;
  ready = false;
  idleSince = 0;
  readonly #config: IsolateConfig;
  readonly #owner: IsolateOwner;
  readonly #child: Subprocess;
  readonly #memory: SharedMemory;
  readonly #channel: Channel;
  readonly #doorbell: Promise<Socket | undefined>;
  readonly #startTimer: Timer;
  readonly #canReceive = (): boolean => this.#channel.canReceive();
  #memoryWatch: MemoryWatch | undefined;
  #initialBytes = 0;
  #residentBytes = 0;
  #tenant: Tenant | undefined;
  #asleep = true;
  #alive = true;
  #polling = false;
  /** Whether the last thing to happen was a message, so that another may well follow at once. */
  #inExchange = false;

  constructor(config: IsolateConfig, owner: IsolateOwner) {
    this.#config = config;
    this.backend = config.library === undefined ? "worker" : "ffi";
    this.#owner = owner;
    const { child, memory, doorbell } = spawnIsolate(config, () => queueMicrotask(() => this.#onExit()));
    this.#child = child;
    this.#memory = memory;
    const { maxValueChars, maxStateChars, maxLogChars } = config.limits;
    const maxBytes = 3 * Math.max(maxValueChars, maxStateChars, 32 * maxLogChars, 2 ** 22) + 64;
    this.#channel = new Channel(memory.buffer, "host", () => ringDoorbell(doorbell), maxBytes);
    this.#channel.announceSleep();
    // The socket takes over the descriptor.
    this.#doorbell = Bun.connect({ fd: doorbell, socket: { data: () => this.#onDoorbell() } } as never).then(
      (socket: Socket) => {
        socket.unref();
        return socket;
      },
      (error: Error) => void this.#lose("crash", error.message),
    );
    this.#startTimer = setTimeout(() => {
      // It may be the host that was held up.
      this.catchUp();
      if (!this.ready) this.#lose("crash", "it did not answer", true);
    }, START_TIMEOUT_MS);
    // The first one is built while the child starts.
    Promise.resolve(bundleOf(RUNTIME_BUNDLE)).then(
      (runtime) => this.send(Op.Bundle, 0, runtime),
      (error) => this.#lose("crash", `its runtime could not be built: ${error}`),
    );
  }

  get pid(): number {
    return this.#child.pid;
  }

  get alive(): boolean {
    return this.#alive;
  }

  get congested(): boolean {
    return this.#channel.congested;
  }

  /** While runs queue, the isolates have more use for a core than a spinning host has. */
  get isWorthSpinningFor(): boolean {
    return this.#tenant !== undefined && !this.#owner.hasQueue;
  }

  attach(tenant: Tenant, extraBytes: number): void {
    this.#tenant = tenant;
    this.#memoryWatch?.start(this.#residentBytes + this.#config.memoryBytes + extraBytes);
  }

  /** `residentKb` is from the child's `End` message. */
  detach(residentKb: number): void {
    this.#tenant = undefined;
    this.#memoryWatch?.stop();
    this.#residentBytes = Math.min(
      residentKb * 1024,
      this.#initialBytes + retainableBytes(this.#config.memoryBytes),
    );
    if (residentKb === 0) this.kill();
  }

  send(op: number, id: number, text: string, more = false): void {
    if (!this.#alive) return;
    const wasCongested = this.congested;
    try {
      this.#channel.send(op, id, text, more || (this.#polling && this.#channel.sharesCore));
      if (wasCongested && !this.congested) this.#tenant?.onDrained();
      this.#inExchange = true;
      this.#wake();
    } catch (error) {
      this.#breach(error);
    }
  }

  /** Ends the process at once. The tenant is not told. */
  kill(failure?: StartFailure): void {
    if (!this.#alive) return;
    this.#alive = false;
    this.#tenant = undefined;
    clearTimeout(this.#startTimer);
    unwatch(this);
    this.#child.kill("SIGKILL");
    this.#memoryWatch?.[Symbol.dispose]();
    this.#memory[Symbol.dispose]();
    this.#doorbell.then((socket) => socket?.terminate());
    this.#owner.onGone(this, failure);
  }

  /** Settles once the process has been reaped. `keepAlive` keeps the host alive until then. */
  exited(keepAlive: boolean): Promise<unknown> {
    if (keepAlive) this.#child.ref();
    // A host that ignores SIGCHLD has nothing to reap, which Bun reports as an error.
    return this.#child.exited.catch(() => {});
  }

  poll(): boolean {
    const channel = this.#channel;
    this.#polling = true;
    try {
      let progressed = channel.canFlush();
      if (progressed) {
        channel.flush();
        if (!channel.congested) this.#tenant?.onDrained();
      }
      let deadline = 0;
      for (let frames = 1; this.#alive && (channel.canReceive() || this.#answersSoon()); frames++) {
        progressed = this.#inExchange = true;
        const message = channel.receive();
        if (message) this.#dispatch(message);
        if (frames === 2) deadline = performance.now() + MAX_POLL_MS;
        else if (frames > 2 && performance.now() > deadline) break;
      }
      if (this.#alive) channel.ring();
      return progressed;
    } catch (error) {
      this.#breach(error);
      return true;
    } finally {
      this.#polling = false;
    }
  }

  /** Handles what has arrived, even if that takes several polls. */
  catchUp(): void {
    for (let polls = 0; polls < MAX_CATCH_UP_POLLS && this.#alive && this.poll(); polls++);
  }

  #answersSoon(): boolean {
    if (!this.#inExchange || !this.#tenant?.hasNoCallOpen) return false;
    this.#inExchange = false;
    this.#channel.ring();
    return linger(this.#canReceive, this.#channel.sharesCore);
  }

  trySleep(): boolean {
    this.#channel.announceSleep();
    this.#asleep = true;
    if (!this.poll()) return true;
    if (this.#alive) this.#wake();
    return false;
  }

  #wake(): void {
    if (!this.#asleep) return;
    this.#asleep = false;
    this.#channel.announceAwake();
    watch(this);
  }

  #onDoorbell(): void {
    if (!this.#alive) return;
    this.#wake();
    this.poll();
  }

  #dispatch(message: Message): void {
    if (this.#tenant) this.#tenant.onMessage(message);
    else if (this.ready) throw new ProtocolError("it spoke while idle");
    else if (message.op === Op.Ready) this.#onReady(message);
    else this.#lose("crash", message.text, true);
  }

  #onReady({ id }: Message): void {
    clearTimeout(this.#startTimer);
    this.#residentBytes = id * 1024;
    this.#initialBytes = id * 1024;
    try {
      this.#memoryWatch = new MemoryWatch(
        this.pid,
        () => this.#lookIn(),
        () => this.#lose("memory", ""),
      );
    } catch (error) {
      this.#lose("crash", (error as Error).message);
      return;
    }
    this.ready = true;
    this.#owner.onReady(this);
  }

  /** Whether the child is computing. If so, it may have sent messages for which it has not yet rung. */
  #lookIn(): boolean {
    if (this.#channel.canReceive()) this.#wake();
    return !this.#channel.peerAsleep;
  }

  #onExit(): void {
    // What it wrote before it died still counts: log lines, or why it could not start.
    while (this.#alive && this.poll());
    const { signalCode, exitCode } = this.#child;
    const aborted = this.#tenant !== undefined && ABORT_SIGNALS.includes(String(signalCode));
    this.#lose(
      aborted ? "memory" : "crash",
      signalCode ? `it was ended by ${signalCode}` : `it exited with code ${exitCode}`,
      true,
    );
  }

  #breach(error: unknown): void {
    this.#lose("crash", `it sent a malformed message: ${(error as Error).message}`);
  }

  #lose(kind: "memory" | "crash", detail: string, isOwn = false): void {
    const tenant = this.#tenant;
    this.kill(this.ready ? undefined : { reason: detail, isOwn });
    tenant?.onLost(kind, detail);
  }
}
