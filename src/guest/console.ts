import { log } from "./bridge";

const ignore = (): void => {};
const heading = (...values: unknown[]): void => (values.length > 0 ? log(...values) : undefined);
let counts: Map<string, number> | undefined;
let starts: Map<string, number> | undefined;
const elapsed = (label = "default"): void =>
  log(`${label}: ${Date.now() - (starts?.get(label) ?? Date.now())}ms`);
const global = globalThis as Record<string, unknown>;
global.log = log;
global.console = {
  log,
  info: log,
  warn: log,
  error: log,
  debug: log,
  trace: log,
  dirxml: log,
  dir: (value: unknown): void => log(value),
  table: (value: unknown): void => log(value),
  group: heading,
  groupCollapsed: heading,
  groupEnd: ignore,
  clear: ignore,
  assert: (holds: unknown, ...values: unknown[]): void =>
    holds ? undefined : log("Assertion failed", ...values),
  count(label = "default"): void {
    counts ??= new Map();
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log(`${label}: ${counts.get(label)}`);
  },
  countReset: (label = "default"): void => void counts?.delete(label),
  time(label = "default"): void {
    starts ??= new Map();
    starts.set(label, Date.now());
  },
  timeLog: elapsed,
  timeEnd: elapsed,
};
