import { SQL } from "bun";
import { clearTimeout, setTimeout } from "../pool/timers";
import { checkFormat, FORMAT_VERSION } from "./format";
import { onceUnlocked, prepareDatabase } from "./sql-schema";
import type { RunStore, StoredRun, StoredSession } from "./store";

export type { RunStore, StoredRun, StoredSession } from "./store";

type SessionRow = { format: number; version: string; state: string | null; expires_at: number };
type Query = <Row>(text: TemplateStringsArray, ...values: unknown[]) => Promise<Row[]>;

/** Bun opens them all at once, and PostgreSQL allows a whole fleet 100 by default. */
const MAX_CONNECTIONS = 3;
/** A connection that has silently died would otherwise hold its runs for ever. */
const MAX_ANSWER_MS = 30_000;
const SWEEP_EVERY_MS = 60_000;
/** A finished run's rows stay this long, emptied, so that a slower resume of it cannot write them anew. */
const FENCE_MS = 3_600_000;
/** How long an expired session is remembered, so that the model can be told. */
const EXPIRY_NOTICE_MS = 30 * 24 * 3_600_000;

/** PostgreSQL's text holds neither NUL nor a lone surrogate. */
const keyOf = (id: string): string => JSON.stringify(String(id)).slice(1, -1);

/** Every write is one statement, so none needs a transaction or a lock. */
export class SqlStore implements RunStore, AsyncDisposable {
  readonly #url: string;
  readonly #maxAnswerMs: number;
  #sql: SQL | undefined;
  #ready: Promise<void> | undefined;
  /** SQLite's statements take turns, so that only one of them polls for a lock. */
  #lastInLine: Promise<unknown> | undefined;
  #sweptAt = 0;

  constructor(url: string, maxAnswerMs = MAX_ANSWER_MS) {
    if (typeof url !== "string" || !/^(sqlite|postgres(ql)?):./.test(url)) {
      throw new TypeError("sqlStore needs a URL that starts with sqlite:// or postgres://.");
    }
    this.#url = url;
    this.#maxAnswerMs = maxAnswerMs;
  }

  async readRun(runId: string): Promise<string[] | undefined> {
    const sql = await this.#connect();
    const rows: { seq: number; format: number; entry: string | null; expires_at: number }[] =
      await sql`SELECT seq, format, entry, expires_at FROM codemode_journal WHERE run_id = ${keyOf(runId)} ORDER BY seq`;
    const last = rows.at(-1);
    // Rows are missing if the run was swept at the moment that a resume added to it.
    if (!last?.entry || last.expires_at <= Date.now() || rows.length <= last.seq) return undefined;
    for (const { format } of rows) checkFormat("This paused run", format);
    return rows.map(({ entry }) => entry as string);
  }

  async appendToRun(
    { runId, approvals, expiresAt }: StoredRun,
    length: number,
    entry: string | null,
  ): Promise<boolean> {
    const sql = await this.#connectToWrite();
    const id = keyOf(runId);
    const inserted = await sql`
      INSERT INTO codemode_journal (run_id, seq, format, entry, approvals, expires_at)
      SELECT ${id}, ${length}, ${FORMAT_VERSION}, ${entry}, ${approvals ?? null}, ${expiresAt}
      WHERE ${length} = 0 OR EXISTS (
        SELECT 1 FROM codemode_journal WHERE run_id = ${id} AND seq = ${length - 1} AND entry IS NOT NULL)
      ON CONFLICT DO NOTHING RETURNING seq`;
    return inserted.length > 0;
  }

  async deleteRun(runId: string, length?: number): Promise<boolean> {
    const sql = await this.#connect();
    const id = keyOf(runId);
    if (length === undefined) {
      const [last] = await sql<{ seq: number }>`
        SELECT seq FROM codemode_journal AS own WHERE run_id = ${id} AND entry IS NOT NULL AND expires_at > ${Date.now()}
        AND seq = (SELECT MAX(seq) FROM codemode_journal WHERE run_id = own.run_id)`;
      return last !== undefined && ((await this.deleteRun(runId, last.seq + 1)) || this.deleteRun(runId));
    }
    const expiresAt = Date.now() + FENCE_MS;
    if (!(await this.appendToRun({ runId, approvals: undefined, expiresAt }, length, null))) return false;
    await sql`UPDATE codemode_journal SET entry = NULL, approvals = NULL, expires_at = ${expiresAt} WHERE run_id = ${id}`;
    return true;
  }

  async listRuns(): Promise<StoredRun[]> {
    const sql = await this.#connect();
    const rows: { run_id: string; format: number; approvals: string | null; expires_at: number }[] =
      await sql`
      SELECT run_id, format, approvals, expires_at FROM codemode_journal AS own
      WHERE entry IS NOT NULL AND expires_at > ${Date.now()}
      AND seq = (SELECT MAX(seq) FROM codemode_journal WHERE run_id = own.run_id) ORDER BY expires_at`;
    return rows.map(({ run_id, format, approvals, expires_at }) => {
      checkFormat("A paused run", format);
      return { runId: run_id, approvals: approvals ?? undefined, expiresAt: expires_at };
    });
  }

  async readSession(id: string): Promise<StoredSession | undefined> {
    const sql = await this.#connect();
    const [row] =
      await sql<SessionRow>`SELECT format, version, state, expires_at FROM codemode_sessions WHERE id = ${keyOf(id)}`;
    if (!row) return undefined;
    checkFormat("This session", row.format);
    const { version, state, expires_at: expiresAt } = row;
    return { version, expiresAt, state: (expiresAt > Date.now() && state) || undefined };
  }

  async writeSession(
    id: string,
    version: string | undefined,
    state: string,
    expiresAt: number,
    next: string,
  ): Promise<boolean> {
    const sql = await this.#connectToWrite();
    const key = keyOf(id);
    const written = await (version === undefined
      ? sql`INSERT INTO codemode_sessions (id, format, version, state, expires_at)
          VALUES (${key}, ${FORMAT_VERSION}, ${next}, ${state}, ${expiresAt}) ON CONFLICT DO NOTHING RETURNING id`
      : sql`UPDATE codemode_sessions SET format = ${FORMAT_VERSION}, version = ${next}, state = ${state}, expires_at = ${expiresAt}
          WHERE id = ${key} AND version = ${version} RETURNING id`);
    return written.length > 0;
  }

  async extendSession(id: string, expiresAt: number): Promise<void> {
    const sql = await this.#connect();
    await sql`UPDATE codemode_sessions SET expires_at = ${expiresAt} WHERE id = ${keyOf(id)} AND expires_at > ${Date.now()}`;
  }

  async deleteSession(id: string): Promise<boolean> {
    const sql = await this.#connect();
    const [row] = await sql<
      Pick<SessionRow, "expires_at">
    >`DELETE FROM codemode_sessions WHERE id = ${keyOf(id)} RETURNING expires_at`;
    return row !== undefined && row.expires_at > Date.now();
  }

  async close(): Promise<void> {
    const sql = this.#sql;
    this.#sql = this.#ready = undefined;
    await this.#lastInLine;
    await sql?.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #connect(): Promise<Query> {
    this.#sql ??= new SQL(this.#url, { max: MAX_CONNECTIONS });
    const sql = this.#sql;
    const isSqlite = this.#url.startsWith("sqlite:");
    this.#ready ??= this.#inTime(sql, prepareDatabase(sql, isSqlite)).catch(async (error) => {
      await this.#drop(sql);
      throw error;
    });
    await this.#ready;
    if (!isSqlite) return (text, ...values) => this.#inTime(sql, sql(text, ...values));
    return (text, ...values) => {
      const rows = onceUnlocked(() => sql(text, ...values), this.#lastInLine);
      this.#lastInLine = rows.catch(() => {});
      return rows;
    };
  }

  #inTime<Result>(sql: SQL, answer: PromiseLike<Result> & { cancel?(): unknown }): Promise<Result> {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const timer = setTimeout(() => {
      reject(new Error(`The database gave no answer within ${this.#maxAnswerMs} ms.`));
      // A write that waits for a lock would otherwise land after it was given up.
      answer.cancel?.();
      void this.#drop(sql);
    }, this.#maxAnswerMs);
    answer.then(resolve, reject);
    return promise.finally(() => clearTimeout(timer));
  }

  /** The next call connects anew, as the database may be back by then. */
  #drop(sql: SQL): Promise<void> {
    if (this.#sql === sql) this.#sql = this.#ready = undefined;
    return sql.close({ timeout: 0 });
  }

  /** Removes what has expired as well, now and then. */
  async #connectToWrite(): Promise<Query> {
    const sql = await this.#connect();
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_EVERY_MS) return sql;
    this.#sweptAt = now;
    await sql`
      DELETE FROM codemode_journal AS own WHERE expires_at <= ${now}
      AND NOT EXISTS (SELECT 1 FROM codemode_journal WHERE run_id = own.run_id AND expires_at > ${now})`;
    await sql`UPDATE codemode_sessions SET state = NULL WHERE expires_at <= ${now} AND state IS NOT NULL`;
    await sql`DELETE FROM codemode_sessions WHERE expires_at <= ${now - EXPIRY_NOTICE_MS}`;
    return sql;
  }
}

/** Keeps paused runs and sessions in SQLite or PostgreSQL. It connects, and makes its tables, at first use. */
export function sqlStore(url: string): SqlStore {
  return new SqlStore(url);
}
