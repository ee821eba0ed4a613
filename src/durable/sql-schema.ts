import type { SQL } from "bun";
import { sleep } from "../pool/timers";
import { checkFormat, FORMAT_VERSION } from "./format";

/** One dialect for both databases. Times are ms since 1970, which a double holds exactly. */
const TABLES = [
  `CREATE TABLE IF NOT EXISTS codemode_journal (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, format INTEGER NOT NULL,
    entry TEXT, approvals TEXT, expires_at DOUBLE PRECISION NOT NULL, PRIMARY KEY (run_id, seq))`,
  "CREATE INDEX IF NOT EXISTS codemode_journal_expiry ON codemode_journal (expires_at)",
  `CREATE TABLE IF NOT EXISTS codemode_sessions (
    id TEXT PRIMARY KEY, format INTEGER NOT NULL, version TEXT NOT NULL,
    state TEXT, expires_at DOUBLE PRECISION NOT NULL)`,
  "CREATE INDEX IF NOT EXISTS codemode_sessions_expiry ON codemode_sessions (expires_at)",
];

const ATTEMPTS = 5;
const MAX_LOCK_WAIT_MS = 10_000;
const MAX_PAUSE_MS = 8;

/** Waits while another process writes to an SQLite file. SQLite's own wait would hold up the host's thread. */
export async function onceUnlocked<Rows>(
  statement: () => PromiseLike<Rows>,
  ahead?: Promise<unknown>,
): Promise<Rows> {
  const giveUpAt = performance.now() + MAX_LOCK_WAIT_MS;
  await ahead;
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    try {
      return await statement();
    } catch (error) {
      const isLocked = String((error as { code?: string }).code).startsWith("SQLITE_BUSY");
      if (!isLocked || performance.now() > giveUpAt) throw error;
      await sleep(pauseMs * Math.random());
    }
  }
}

/** Two hosts that start together can collide even on `IF NOT EXISTS`. The loser tries again. */
async function despiteRaces(sql: SQL, statement: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await onceUnlocked(() => sql.unsafe(statement));
      return;
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await sleep(attempt * 10);
    }
  }
}

async function storedVersion(sql: SQL): Promise<number | null> {
  const [{ version }] = await onceUnlocked(() => sql`SELECT MAX(version) AS version FROM codemode_format`);
  return version;
}

/** Creates the tables in a new database, and refuses one of a newer format before touching it. */
export async function prepareDatabase(sql: SQL, isSqlite: boolean): Promise<void> {
  if (isSqlite) {
    await despiteRaces(sql, "PRAGMA journal_mode = WAL");
    // A call that has started must be known to have, even after a power cut.
    await despiteRaces(sql, "PRAGMA synchronous = FULL");
  }
  // Read first: once the tables exist, a host needs no right to create any.
  const version = await storedVersion(sql).catch(async () => {
    await despiteRaces(sql, "CREATE TABLE IF NOT EXISTS codemode_format (version INTEGER PRIMARY KEY)");
    return storedVersion(sql);
  });
  if (version !== null) return checkFormat("This store", version);
  for (const table of TABLES) await despiteRaces(sql, table);
  await despiteRaces(
    sql,
    `INSERT INTO codemode_format (version) VALUES (${FORMAT_VERSION}) ON CONFLICT DO NOTHING`,
  );
}
