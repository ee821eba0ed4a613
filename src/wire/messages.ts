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
  Reject: 8,
  Fire: 9,

  // Isolate to host.
  /** `id` is the resident size in KB. */
  Ready: 10,
  StartFailed: 11,
  NeedParser: 12,
  /** The tool's index, a newline, then the arguments. */
  Call: 13,
  Log: 14,
  LogFull: 15,
  /** The text is the delay in ms. */
  SetTimer: 16,
  ClearTimer: 17,
  /** The program waits; `id` counts the results and timers that it has been given. The host sends it to ask for these. */
  Idle: 18,
  Returned: 19,
  /** `id` is a `Failure`. Calls in flight may still follow. */
  Failed: 20,
  /** The run is over. `id` is the resident size in KB, or 0 if the isolate is spent. The host sends it to pause one. */
  End: 21,

  // Between the pump and the guest's runtime only.
  Start: 22,
  /** The program's function returned or threw. */
  Settled: 23,
  /** Nothing more will happen: asks for the outcome. */
  Finish: 24,
  Native: 25,
  Rehearse: 26,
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
 * stands in place of the message.
 */
export type FailureReport = [name: string, message: unknown, stackOrLine?: string | number];

/** The text of a `Reject` message. */
export interface Rejection {
  name: string;
  message: string;
  overLimit: boolean;
  fields: Record<string, unknown>;
}

export type { Outlet } from "../../ffi/jsc";

/** A tool's name in the guest, its index on the host, and the global that holds it. Index -1 makes such a global. */
export type Binding = [name: string, index: number, namespace?: string];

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
