import { afterAll, beforeAll } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sqlStore } from "../../src/durable/sql-store";
import { startPostgres } from "../support/postgres";
import { plain } from "../support/sandbox";

/** Call inside `describe`. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "codemode-durable-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Call inside `describe`. `url` is one database for the whole group; `create` makes another. */
export function database(kind) {
  const stores = [];
  let server;
  afterAll(async () => {
    await Promise.all(stores.map((store) => store.close()));
    await server?.stop();
  });
  const folder = temporaryFolder();
  const db = {
    url: "",
    folder,
    create: async () => server?.createDatabase() ?? `sqlite://${join(folder, crypto.randomUUID())}.db`,
    /** Each store has its own connections, as another host would. */
    store(url = db.url) {
      stores.push(sqlStore(url));
      return stores.at(-1);
    },
  };
  beforeAll(async () => {
    if (kind === "PostgreSQL") server = await startPostgres();
    db.url = await db.create();
  }, 60_000);
  return db;
}

/** Tools that note each call in `ran`. `pay` needs approval. */
export function bank() {
  const ran = [];
  const noting = (name, result) => (value) => {
    ran.push(`${name} ${value}`);
    return result(value);
  };
  const tools = {
    look: plain(noting("look", (value) => value)),
    pay: plain(
      noting("pay", (value) => `paid ${value}`),
      { needsApproval: true },
    ),
  };
  return { ran, tools };
}

export function decide({ paused, error }, decision = (_approval) => true) {
  if (!paused) throw new Error(`The run did not pause: ${JSON.stringify(error)}`);
  return Object.fromEntries(paused.approvals.map((approval) => [approval.id, decision(approval)]));
}

export function approveAll(tool, result, options?) {
  const decisions = decide(result);
  return tool.resume(result.paused.runId, decisions, options);
}

/** A tool that waits until the test lets it go. */
export function gate(extra = {}) {
  const entered = Promise.withResolvers();
  const opened = Promise.withResolvers();
  const state = { calls: 0, entered: entered.promise, open: opened.resolve };
  const tool = plain(() => {
    state.calls++;
    entered.resolve();
    return opened.promise;
  }, extra);
  return Object.assign(state, { tool });
}
