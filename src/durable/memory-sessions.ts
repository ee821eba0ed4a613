import type { SessionStore, StoredSession } from "./store";

/** So that a flood of tiny sessions is bounded too. */
const OVERHEAD_CHARS = 256;
const MAX_REMEMBERED_EXPIRIES = 100_000;

interface Held {
  state: string;
  version: string;
  expiresAt: number;
}

/** Sessions where there is no store. Past `maxChars`, the least recently used expire early. */
export class MemorySessions implements SessionStore {
  readonly #maxChars: number;
  /** In order of last use. */
  readonly #held = new Map<string, Held>();
  /** Hashes of the ids that have expired, so that the model can be told. */
  readonly #expired = new Set<bigint | number>();
  #chars = 0;

  constructor(maxChars: number) {
    this.#maxChars = maxChars;
  }

  async readSession(id: string): Promise<StoredSession | undefined> {
    const held = this.#held.get(id);
    if (held && held.expiresAt > Date.now()) this.#hold(id, held);
    return this.#current(id);
  }

  async writeSession(
    id: string,
    version: string | undefined,
    state: string,
    expiresAt: number,
    next: string,
  ): Promise<boolean> {
    if (this.#current(id)?.version !== version) return false;
    this.#hold(id, { state, version: next, expiresAt });
    return true;
  }

  async extendSession(id: string, expiresAt: number): Promise<void> {
    const held = this.#held.get(id);
    if (held) this.#hold(id, { ...held, expiresAt });
  }

  async deleteSession(id: string): Promise<boolean> {
    const existed = this.#current(id)?.state !== undefined;
    this.#forget(id);
    return existed;
  }

  #current(id: string): StoredSession | undefined {
    this.#evict(undefined);
    if ((this.#held.get(id)?.expiresAt ?? Infinity) <= Date.now()) this.#expire(id);
    return (
      this.#held.get(id) ??
      (this.#expired.has(Bun.hash(id)) ? { state: undefined, version: "expired", expiresAt: 0 } : undefined)
    );
  }

  #hold(id: string, held: Held): void {
    this.#forget(id);
    this.#held.set(id, held);
    this.#chars += id.length + held.state.length + OVERHEAD_CHARS;
    this.#evict(id);
  }

  #forget(id: string): void {
    const held = this.#held.get(id);
    if (held) this.#chars -= id.length + held.state.length + OVERHEAD_CHARS;
    this.#held.delete(id);
    this.#expired.delete(Bun.hash(id));
  }

  #evict(newest: string | undefined): void {
    for (const [id, { expiresAt }] of this.#held) {
      const crowdedOut = newest !== undefined && id !== newest && this.#chars > this.#maxChars;
      if (!crowdedOut && expiresAt > Date.now()) return;
      this.#expire(id);
    }
  }

  #expire(id: string): void {
    this.#forget(id);
    this.#expired.add(Bun.hash(id));
    if (this.#expired.size > MAX_REMEMBERED_EXPIRIES)
      this.#expired.delete(this.#expired.values().next().value as bigint);
  }
}
