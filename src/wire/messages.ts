// Modules and not objects, so that the guest's bundle holds only the numbers that it uses.
export * as Failure from "./failures";
export * as Op from "./ops";

export const RunFlag = {
  /** The host wants `Idle` messages. */
  reportsIdle: 1,
  /** Another run is about to follow, so there is no idle time to rehearse in. */
  hurried: 2,
} as const;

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

/** The text of a `Rest` message: the path to the list, and the value with the list's last items in its place. */
export type Rest = [path: string[], value: unknown];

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

/** The bundle that every context starts with. */
export const RUNTIME_BUNDLE = "runtime";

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

/** The copies that bring a session's state in are not the run's doing: what one run could save, the next can read. */
export function stateAllowance(encodedState: string | undefined): number {
  return (encodedState?.length ?? 0) * 10;
}
