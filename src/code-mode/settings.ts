import { knownEntry } from "../tools/options";
import { MAX_TIMER_MS } from "../wire/messages";
import { DEFAULT_LIMITS, type Limits, MIN_REPLY_CHARS } from "./limits";
import type { CodeModeOptions } from "./types";

export type Settings = CodeModeOptions &
  Required<Pick<CodeModeOptions, "timeout" | "memoryLimit" | "backend" | "poolSize" | "recycleAfter">> & {
    limits: Limits;
  };

const LIMIT_RANGES: Partial<Record<keyof Limits, [min: number, max: number]>> = {
  maxValueChars: [1, 2 ** 28],
  maxValueDepth: [1, 2048],
  maxCalls: [0, Number.MAX_SAFE_INTEGER],
  maxLogChars: [0, 2 ** 24],
  maxReplyChars: [MIN_REPLY_CHARS, Number.MAX_SAFE_INTEGER],
  maxQueued: [0, Number.MAX_SAFE_INTEGER],
  maxQueueWaitMs: [0, MAX_TIMER_MS],
  maxIdleMs: [1, MAX_TIMER_MS],
  maxApprovalWaitMs: [1, MAX_TIMER_MS],
  maxStateChars: [2, 2 ** 28],
};

const OPTION_TYPES: Record<keyof CodeModeOptions, string> = {
  tools: "object",
  types: "string",
  description: "string",
  timeout: "number",
  memoryLimit: "number",
  backend: "string",
  poolSize: "number",
  recycleAfter: "number",
  limits: "object",
  onEvent: "function",
  toolWhitelist: "object",
  deferredThreshold: "number",
  coreToolNames: "object",
  approve: "function",
  store: "object",
  sessions: "boolean",
};

function refuse(name: string, expected: string, value: unknown): never {
  throw new TypeError(
    `codeModeTool: ${name} must be ${expected}, but is ${Bun.inspect(value, { depth: 0 })}.`,
  );
}

function wholeNumber(name: string, value: number, min = 1, max = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  return refuse(
    name,
    `a whole number ${max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`}`,
    value,
  );
}

function resolveLimits(given: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(given) as [keyof Limits, number | undefined][]) {
    knownEntry("codeModeTool limit", name, DEFAULT_LIMITS);
    if (value !== undefined)
      limits[name] = wholeNumber(`limits.${name}`, value, ...(LIMIT_RANGES[name] ?? []));
  }
  return limits;
}

/** Checks the options and fills in the defaults. A misspelt option throws, since it may be a limit. */
export function resolveSettings(options: CodeModeOptions): Settings {
  if (!options?.tools) refuse("tools", "a record of tools", options?.tools);
  for (const [name, value] of Object.entries(options)) {
    const type = knownEntry("codeModeTool option", name, OPTION_TYPES);
    if (value !== undefined && (typeof value !== type || value === null))
      refuse(name, `of type ${type}`, value);
  }
  const {
    timeout = 5000,
    memoryLimit = 64,
    backend = "auto",
    poolSize = 8,
    recycleAfter = 50,
    store,
  } = options;
  if (!["auto", "ffi", "worker"].includes(backend)) refuse("backend", '"auto", "ffi" or "worker"', backend);
  if (!(timeout > 0 && timeout <= MAX_TIMER_MS))
    refuse("timeout", `above 0 and at most ${MAX_TIMER_MS} ms`, timeout);
  if (store && typeof store.appendToRun !== "function")
    refuse("store", "a store, such as sqlStore(url) gives", store);
  return {
    ...options,
    timeout,
    backend,
    memoryLimit: wholeNumber("memoryLimit", memoryLimit, 1, 4095),
    poolSize: wholeNumber("poolSize", poolSize),
    recycleAfter: wholeNumber("recycleAfter", recycleAfter),
    limits: resolveLimits(options.limits),
  };
}
