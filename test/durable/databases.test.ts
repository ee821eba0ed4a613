import { describe, setDefaultTimeout } from "bun:test";
import { formatSuite } from "./suites/format";
import { pausingSuite } from "./suites/pausing";
import { processSuite } from "./suites/processes";
import { sessionSuite, sharedSessionSuite } from "./suites/sessions";
import { database } from "./support";

setDefaultTimeout(60_000);

describe.each(["SQLite", "PostgreSQL"])("%s", (kind) => {
  const db = database(kind);
  describe("pausing", () => pausingSuite(db));
  describe("sessions", () => sessionSuite(() => db.store()));
  describe("sessions shared by hosts", () => sharedSessionSuite(db));
  describe("processes", () => processSuite(db));
  describe("stored format", () => formatSuite(db));
});

describe("sessions with no store", () => sessionSuite(() => undefined));
