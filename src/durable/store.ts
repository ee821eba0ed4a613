/** A session's `state`. A record with no `state` stands for one that has expired. */
export interface StoredSession {
  state: string | undefined;
  /** Changes with every write. */
  version: string;
  expiresAt: number;
}

export interface SessionStore {
  readSession(id: string): Promise<StoredSession | undefined>;
  /** Moves the session to version `next`. False, with nothing written, unless it is still at `version` (undefined: there is none). */
  writeSession(
    id: string,
    version: string | undefined,
    state: string,
    expiresAt: number,
    next: string,
  ): Promise<boolean>;
  extendSession(id: string, expiresAt: number): Promise<void>;
  deleteSession(id: string): Promise<boolean>;
}

export interface StoredRun {
  runId: string;
  /** The encoded approvals that it waits for; undefined once a resume has taken it up. */
  approvals: string | undefined;
  expiresAt: number;
}

/**
 * Where paused runs and sessions are kept. A run is a list of entries that only grows. Each write names
 * the length that its writer saw, so of two processes that resume one run, only one can go on.
 */
export interface RunStore extends SessionStore {
  /** Undefined if there is no such run, or it has expired. */
  readRun(runId: string): Promise<string[] | undefined>;
  /** False, with nothing written, unless the run has exactly `length` entries. 0 creates it. */
  appendToRun(run: StoredRun, length: number, entry: string): Promise<boolean>;
  /** False if there is no such run, or if `length` is given and differs. */
  deleteRun(runId: string, length?: number): Promise<boolean>;
  listRuns(): Promise<StoredRun[]>;
}
