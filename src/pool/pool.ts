import type { Backend, CodeModeStats } from "../code-mode/types";
import type { IsolateConfig } from "../wire/messages";
import { CoreGate } from "./core-gate";
import { Isolate, type IsolateOwner, type StartFailure } from "./isolate";
import { clearTimeout, setTimeout } from "./timers";

export interface PoolOptions {
  size: number;
  maxQueued: number;
  maxQueueWaitMs: number;
  maxIdleMs: number;
  /** Whether to turn to the `worker` backend if the first isolate cannot start on the library. */
  mayFallBack: boolean;
  isolate: IsolateConfig;
}

/** A run that wants an isolate. Exactly one of these is called, unless it leaves the queue first. */
export interface Applicant {
  onIsolate(isolate: Isolate): void;
  onRefused(kind: "busy" | "crash", message: string): void;
}

/** Starting a process holds up the host for a millisecond, so a burst starts them a few at a time. */
const MAX_STARTING = 4;
const SPAWN_RETRY_MS = 250;
const BACK_TO_BACK_MS = 0.1;
const LAST_ISOLATE_PATIENCE = 10;

export class Pool implements IsolateOwner {
  backend: Backend;
  readonly #options: PoolOptions;
  readonly #isolates = new Set<Isolate>();
  /** Used from the end, so that the warmest isolates work and the others can retire. */
  readonly #idle: Isolate[] = [];
  readonly #queue = new Map<Applicant, Timer | undefined>();
  readonly #dying = new Set<Isolate>();
  readonly #gate = new CoreGate<Isolate>(() => this.#serveQueue());
  #mayFallBack: boolean;
  #starting = 0;
  #spawned = 0;
  #retryTimer: Timer | undefined;
  #shrinkTimer: Timer | undefined;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.backend = options.isolate.library === undefined ? "worker" : "ffi";
    this.#mayFallBack = options.mayFallBack;
  }

  get hasQueue(): boolean {
    return this.#queue.size > 0;
  }

  /** Whether another run is likely to follow at once the one that `isolate` is being given. */
  isHurried(isolate: Isolate): boolean {
    return this.hasQueue || performance.now() - isolate.idleSince < BACK_TO_BACK_MS;
  }

  /** Starts an isolate for a request that is about to come. If that fails, the request will find out why. */
  startEarly(): void {
    this.#grow(1);
  }

  request(applicant: Applicant): void {
    if (this.#idle.length > 0 && !this.hasQueue && this.#gate.isOpen()) {
      this.#assign(applicant);
      return;
    }
    const { size, maxQueued } = this.#options;
    // Runs for which an isolate can be started do not wait for other runs.
    const ahead = this.#queue.size - (size - this.#running());
    if (ahead >= maxQueued) {
      applicant.onRefused(
        "busy",
        `All ${size} sandboxes are busy and ${maxQueued} runs are waiting. Try again shortly.`,
      );
      return;
    }
    this.#queue.set(applicant, ahead < 0 ? undefined : this.#limitWait(applicant));
    this.#serveQueue();
  }

  leave(applicant: Applicant): void {
    clearTimeout(this.#queue.get(applicant));
    this.#queue.delete(applicant);
  }

  release(isolate: Isolate): void {
    if (!isolate.alive) return;
    this.#gate.leave(isolate);
    isolate.idleSince = performance.now();
    this.#idle.push(isolate);
    this.#scheduleShrink();
    this.#serveQueue();
  }

  /** The run on `isolate` waits for a tool or a timer, so its core is free for another. */
  noteWaiting(isolate: Isolate): void {
    if (this.#gate.leave(isolate)) this.#serveQueue();
  }

  onReady(isolate: Isolate): void {
    this.#starting--;
    this.#mayFallBack = false;
    this.release(isolate);
  }

  onGone(isolate: Isolate, failure: StartFailure | undefined): void {
    this.#isolates.delete(isolate);
    this.#gate.leave(isolate);
    if (!isolate.ready) this.#starting--;
    if (this.#idle.includes(isolate)) this.#idle.splice(this.#idle.indexOf(isolate), 1);
    this.#dying.add(isolate);
    isolate.exited(false).then(() => this.#dying.delete(isolate));
    if (failure?.isOwn && this.#mayFallBack && isolate.backend === "ffi") this.backend = "worker";
    else if (failure && this.#isolates.size > this.#starting) this.#growLater();
    else if (failure && isolate.backend === this.backend) this.#failNext(failure.reason);
    this.#serveQueue();
  }

  stats(): Omit<CodeModeStats, "runs"> {
    return {
      backend: this.backend,
      isolates: this.#isolates.size,
      idle: this.#idle.length,
      running: this.#running(),
      queued: this.#queue.size,
      spawned: this.#spawned,
      pids: [...this.#isolates].map((isolate) => isolate.pid),
    };
  }

  /** The caller ends its runs first. Settles when every child has been reaped. */
  async dispose(): Promise<void> {
    clearTimeout(this.#shrinkTimer);
    for (const isolate of this.#isolates) isolate.kill();
    await Promise.all([...this.#dying].map((isolate) => isolate.exited(true)));
  }

  #limitWait(applicant: Applicant): Timer {
    const { maxQueueWaitMs } = this.#options;
    return setTimeout(() => {
      this.leave(applicant);
      applicant.onRefused("busy", `No sandbox came free within ${maxQueueWaitMs} ms. Try again shortly.`);
    }, maxQueueWaitMs);
  }

  #running(): number {
    return this.#isolates.size - this.#idle.length - this.#starting;
  }

  #serveQueue(): void {
    while (this.hasQueue && this.#gate.isOpen()) {
      if (this.#idle.length === 0) {
        this.#grow();
        return;
      }
      this.#assign(this.#takeNext() as Applicant);
    }
  }

  #assign(applicant: Applicant): void {
    const isolate = this.#idle.pop() as Isolate;
    this.#gate.enter(isolate);
    applicant.onIsolate(isolate);
  }

  #takeNext(): Applicant | undefined {
    if (this.#queue.size === 0) return undefined;
    const next = this.#queue.keys().next().value as Applicant;
    this.leave(next);
    return next;
  }

  #failNext(reason: string): void {
    this.#takeNext()?.onRefused("crash", `The sandbox could not start: ${reason}`);
  }

  #grow(wanted = 0): void {
    while (
      this.#starting < Math.min(this.#queue.size + wanted, MAX_STARTING) &&
      this.#isolates.size < this.#options.size
    ) {
      if (this.#retryTimer && this.#isolates.size > 0) {
        this.#growLater();
        return;
      }
      try {
        const config = this.#options.isolate;
        const library = this.backend === "ffi" ? config.library : undefined;
        this.#isolates.add(new Isolate({ ...config, library }, this));
        this.#starting++;
        this.#spawned++;
      } catch (error) {
        if (this.hasQueue && this.#isolates.size === 0) this.#failNext((error as Error).message);
        else {
          this.#growLater();
          return;
        }
      }
    }
  }

  /** The isolates that there are will serve the queue, and the shortage may pass. */
  #growLater(): void {
    this.#retryTimer ??= setTimeout(() => {
      this.#retryTimer = undefined;
      this.#serveQueue();
    }, SPAWN_RETRY_MS).unref();
    for (const [applicant, timer] of this.#queue)
      this.#queue.set(applicant, timer ?? this.#limitWait(applicant));
  }

  #scheduleShrink(): void {
    this.#shrinkTimer ??= setTimeout(() => this.#shrink(), this.#options.maxIdleMs).unref();
  }

  #shrink(): void {
    this.#shrinkTimer = undefined;
    for (const isolate of [...this.#idle]) {
      const patience = this.#options.maxIdleMs * (this.#isolates.size === 1 ? LAST_ISOLATE_PATIENCE : 1);
      if (performance.now() - isolate.idleSince >= patience * 0.9) isolate.kill();
    }
    if (this.#idle.length > 0) this.#scheduleShrink();
  }
}
