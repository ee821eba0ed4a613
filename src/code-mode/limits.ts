/** Sizes are in UTF-16 characters. A value's size is that of its encoded form: JSON, for plain data. */
export const DEFAULT_LIMITS = {
  /** A program. Far more than a model writes in one turn. */
  maxCodeChars: 2 ** 18,
  /** One call's arguments, a tool's result, or the program's result. */
  maxValueChars: 2 ** 24,
  /** Nesting in any value, so that code which walks one cannot overflow its stack. */
  maxValueDepth: 512,
  /** Tool calls in one run. */
  maxCalls: 10_000,
  /** Timers pending at once in one run. The host holds them. */
  maxTimers: 10_000,
  /** Handlers running at once for one run. Further calls wait their turn. */
  maxCallsInFlight: 64,
  /** All that the host keeps for one run: arguments, images and, if it can pause, results. */
  maxTraceChars: 2 ** 26,
  /** All log lines of one run. */
  maxLogChars: 2 ** 16,
  /** The model's text: about 6,000 tokens. */
  maxReplyChars: 24_000,
  /** Runs that wait for an isolate, or for their session. */
  maxQueued: 1024,
  /** How long a run waits for either. */
  maxQueueWaitMs: 30_000,
  /** How long an isolate stays idle before it ends. The last one stays ten times as long. */
  maxIdleMs: 10_000,
  /** How long a call waits for `approve`, while it holds an isolate. */
  maxApprovalWaitMs: 5 * 60_000,
  /** How long a paused run can be resumed. */
  maxPausedMs: 7 * 24 * 3_600_000,
  /** One session's `state`. */
  maxStateChars: 2 ** 23,
  /** How long a session's `state` lasts unused. */
  maxSessionIdleMs: 24 * 3_600_000,
  /** All sessions' `state` where there is no store. The least recently used expire first. */
  maxSessionMemoryChars: 2 ** 26,
};

export type Limits = typeof DEFAULT_LIMITS;

/** Leaves room for an error and the marks of what was cut. */
export const MIN_REPLY_CHARS = 200;
