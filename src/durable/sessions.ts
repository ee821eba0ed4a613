import type { Limits } from "../code-mode/limits";
import type { RunError } from "../code-mode/types";
import { clearTimeout, setTimeout } from "../pool/timers";
import { abortedError, runError } from "../run/run-error";
import { CodecError, decode } from "../wire/codec";
import type { SessionSnapshot } from "./format";
import { MemorySessions } from "./memory-sessions";
import { mergeState } from "./merge-state";
import type { SessionStore } from "./store";

const EMPTY = "{}";
const MAX_WRITE_ATTEMPTS = 20;
/** How many of the stored runs that saved last a session's version names. */
const MAX_SAVERS = 8;
/** As a share of a session's lifetime. Runs that only read `state` would otherwise each cost a write. */
const MIN_EXTENSION = 0.001;
const NOT_SAVED = "The program ran and its calls took effect, but `state` was not saved:";

export interface OpenSession extends SessionSnapshot {
  expired: boolean;
  version: string | undefined;
  expiresAt: number | undefined;
}

function isPlainObject(encoded: string): boolean {
  return encoded[0] === "{" || Object.getPrototypeOf(decode(encoded) ?? 0) === Object.prototype;
}

/** A version is `write[/epoch] …savers`. */
function partsOf(version = ""): { epoch: string | undefined; savers: string[] } {
  const [write = "", ...savers] = version.split(" ");
  return { epoch: write.split("/")[1], savers };
}

/** If so, the keys of `base` are missing from `current`, though no run deleted them. */
function hasBegunAgainSince(base: SessionSnapshot, current: OpenSession): boolean {
  return current.epoch !== undefined && current.epoch !== base.epoch;
}

function versionAfter(current: OpenSession, runId: string | undefined): string {
  const write = crypto.randomUUID();
  const epoch = current.expired ? write : current.epoch;
  const savers = partsOf(current.version).savers.concat(runId ?? []);
  return [epoch ? `${write}/${epoch}` : write, ...savers.slice(-MAX_SAVERS)].join(" ");
}

/** Loads and saves `state`. Within a process, one session's runs take turns. */
export class Sessions {
  readonly #store: SessionStore;
  readonly #limits: Limits;
  /** The runs that wait, for each session that is in use. */
  readonly #lines = new Map<string, Set<() => void>>();

  constructor(store: SessionStore | undefined, limits: Limits) {
    this.#store = store ?? new MemorySessions(limits.maxSessionMemoryChars);
    this.#limits = limits;
  }

  /** Unless it gives an error, the caller must call `leave`. */
  async takeTurn(id: string, signal: AbortSignal | undefined): Promise<RunError | undefined> {
    const line = this.#lines.get(id);
    if (!line) {
      this.#lines.set(id, new Set());
      return undefined;
    }
    const { maxQueued, maxQueueWaitMs } = this.#limits;
    const busy = runError("busy", "Earlier runs of this session are still at work. Try again shortly.");
    if (line.size >= maxQueued) return busy;
    const { promise, resolve } = Promise.withResolvers<RunError | undefined>();
    const finish = (error?: RunError): void => {
      line.delete(finish);
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      resolve(error);
    };
    const onAbort = (): void => finish(abortedError());
    const timer = setTimeout(finish, maxQueueWaitMs, busy);
    line.add(finish);
    signal?.addEventListener("abort", onAbort);
    if (signal?.aborted) onAbort();
    return promise;
  }

  leave(id: string): void {
    const next = this.#lines.get(id)?.values().next().value;
    if (next) next();
    else this.#lines.delete(id);
  }

  async open(id: string): Promise<OpenSession> {
    const stored = await this.#store.readSession(id);
    return {
      id,
      state: stored?.state ?? EMPTY,
      epoch: partsOf(stored?.version).epoch,
      version: stored?.version,
      expiresAt: stored?.expiresAt,
      expired: stored !== undefined && !stored.state,
    };
  }

  /**
   * Saves what a run changed since `base`. Another process, or a run during a pause, may have written meanwhile.
   * An error of kind `busy` is a conflict with such a write. `runId` is that of a stored run, which may be
   * resumed again after it has saved. `onRestored` is told if keys that had expired have come back from `base`.
   */
  async save(
    base: SessionSnapshot | OpenSession,
    state: string,
    runId: string | undefined,
    onRestored: () => void,
  ): Promise<RunError | undefined> {
    const expiresAt = Date.now() + this.#limits.maxSessionIdleMs;
    let current = "version" in base ? base : await this.open(base.id);
    if (state === base.state && !current.expired) return this.#keepAlive(current, expiresAt);
    if (!isPlainObject(state))
      return runError("thrown", `${NOT_SAVED} it must stay a plain object. Write state.name = value.`);
    for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
      if (runId !== undefined && partsOf(current.version).savers.includes(runId) && !current.expired)
        return undefined;
      // A pause can outlast its session. The run then brings back the state that it holds.
      const unopposed = current.expired || current.state === base.state;
      const merged = unopposed ? state : this.#merge(base, state, current);
      if (typeof merged !== "string") return merged;
      const version = versionAfter(current, runId);
      if (await this.#store.writeSession(base.id, current.version, merged, expiresAt, version)) {
        if (base.state !== EMPTY && (current.expired || hasBegunAgainSince(base, current))) onRestored();
        return undefined;
      }
      current = await this.open(base.id);
    }
    return runError("busy", `${NOT_SAVED} other runs of this session kept changing it.`);
  }

  delete(id: string): Promise<boolean> {
    return this.#store.deleteSession(id);
  }

  async #keepAlive(session: OpenSession, expiresAt: number): Promise<undefined> {
    const gainMs = expiresAt - (session.expiresAt ?? expiresAt);
    if (gainMs > this.#limits.maxSessionIdleMs * MIN_EXTENSION)
      await this.#store.extendSession(session.id, expiresAt);
  }

  #merge(base: SessionSnapshot, mine: string, current: OpenSession): string | RunError {
    const { maxStateChars, maxValueDepth } = this.#limits;
    try {
      const limits = { maxValueChars: maxStateChars, maxValueDepth };
      const merged = mergeState(base.state, mine, current.state, limits, hasBegunAgainSince(base, current));
      if (typeof merged === "string") return merged;
      return runError("busy", `${NOT_SAVED} ${merged.conflict}.`);
    } catch (error) {
      if (error instanceof CodecError) return runError("limit", `${NOT_SAVED} ${error.message}.`);
      throw error;
    }
  }
}
