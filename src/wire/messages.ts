/** Every kind of message. Each carries one number, `id`, and one text. */
export const Op = {
  // Host to isolate.
  /** Code that the isolate keeps: its name, a newline, then the code. */
  Bundle: 1,
  /** Loads the guest module that the text names. */
  Module: 2,
  /** The tools that the program can reach, as `Binding[]`. */
  Bind: 3,
  /** The session's state, in either direction. */
  State: 4,
  /** Clock readings and random values: to repeat, or as recorded. */
  Tape: 5,
  /** The model's text as JSON; `id` is a sum of `RunFlag`s. */
  Run: 6,
  Resolve: 7,
  /** The next items of the long list in a call's result. A `Rest` completes them; a `Resolve` or `Reject` voids them. */
  Portion: 8,
  Rest: 9,
  Reject: 10,
  Fire: 11,

  // Isolate to host.
  /** `id` is the resident size in KB. */
  Ready: 12,
  StartFailed: 13,
  NeedParser: 14,
  /** `id` is the tool's index, and the text its arguments. Both sides number a run's calls from 0. */
  Call: 15,
  Log: 16,
  LogFull: 17,
  /** The text is the delay in ms. */
  SetTimer: 18,
  ClearTimer: 19,
  /** The program waits; `id` counts the results and timers that it has been given. The host sends it to ask for these. */
  Idle: 20,
  Returned: 21,
  /** `id` is a `Failure`. Calls in flight may still follow. */
  Failed: 22,
  /** The run is over. `id` is the resident size in KB, or 0 if the isolate is spent. The host sends it to pause one. */
  End: 23,

  // Between the pump and the guest's runtime only.
  Start: 24,
  /** The program's function returned or threw. */
  Settled: 25,
  /** Nothing more will happen: asks for the outcome. */
  Finish: 26,
  Native: 27,
  Rehearse: 28,
} as const;

export const RunFlag = {
  /** The host wants `Idle` messages. */
  reportsIdle: 1,
  /** Other runs wait, so there is no idle time to rehearse in. */
  hurried: 2,
} as const;

export const Failure = { thrown: 0, limit: 1, memory: 2, deadlock: 3, syntax: 4 } as const;

/**
 * The text of a `Failed` message, one value a line, as in `Log`. A thrown value that is no error
 * stands in place of the message. `where` is a stack trace, a syntax error's line or a failed call's site.
 */
export type FailureReport = [name: string, message: unknown, where: string | number | undefined];

/** The text of a `Reject` message. */
export interface Rejection {
  name: string;
  message: string;
  overLimit: boolean;
  fields: Record<string, unknown>;
}

export type { Outlet } from "../../ffi/jsc";

/**
 * A tool's name in the guest, its index on the host, and the global that holds it. Index -1 makes such a global.
 * `site` is the offset of the program's only call to it, which spares each call a stack trace.
 */
export type Binding = [name: string, index: number, namespace: string | null, site: number | null];

export interface Message {
  op: number;
  id: number;
  text: string;
}

/** The file name that stack traces show for the model's code. */
export const PROGRAM_FILE = "program.js";

/** The program's frame in a stack trace of either engine: its line, then its column. */
export const PROGRAM_FRAME = new RegExp(`(?:@|\\(|at )${PROGRAM_FILE}:(\\d+):(\\d+)`);

/** The bundle that turns what a model wrote into a function body. */
export const PARSER_BUNDLE = "parser";

/** `setTimeout` fires at once for anything longer. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export const DOORBELL_FD = 3;
export const MEMORY_FD = 4;

export interface GuestLimits {
  maxValueChars: number;
  maxValueDepth: number;
  maxLogChars: number;
  maxStateChars: number;
}

/** An isolate's one command-line argument. */
export interface IsolateConfig {
  hostPid: number;
  /** The JavaScriptCore library, for the `ffi` backend. */
  library: string | undefined;
  memoryBytes: number;
  recycleAfter: number;
  limits: GuestLimits;
}

/** The other side broke the rules of the channel. */
export class ProtocolError extends Error {
  override readonly name = "ProtocolError";
}

/** What earlier runs may leave in an isolate before the process is replaced. */
export function retainableBytes(memoryBytes: number): number {
  return Math.max(memoryBytes / 4, 32 * 2 ** 20);
}
