import type { RunError } from "../code-mode/types";
import { clip } from "../display/clip";
import { CodecError, encode, type ValueLimits } from "../wire/codec";
import { encodeOrRefuse } from "../wire/encoder";
import { lineAt, PROGRAM_FRAME } from "../wire/lines";
import { Failure, type FailureReport, ProtocolError, type Rejection } from "../wire/messages";
import { messageWithReasons } from "../wire/reasons";
import { decodeLines, show } from "./log";
import { runError } from "./run-error";
import type { Trace } from "./trace";

const MAX_MESSAGE_CHARS = 16_384;
const TOP_FRAME = /^(?: +at |.*?@).*/m;
const NATIVE_FRAME = /\[native code\]|\((?:unknown|native)/;
/** Bun ends the message of a failed import with the host's own files. */
const IMPORTER = /\nRequire stack:.*| imported from .*/s;
/** Other fields stay on the host: an HTTP client's error holds its credentials. */
const FIELDS_THAT_CROSS = ["code", "status", "body"];
const FIELD_OPTIONS = { root: "field", maxChars: 2 ** 20, maxDepth: 64, substitute: undefined };
/** Room for every field at its own limit. */
const REJECTION_LIMITS: ValueLimits = { maxValueChars: 2 ** 22, maxValueDepth: 66 };

/** What takes far more memory than it seems to: each step of such a text, and each turn of such a group. */
const MEMORY_ADVICE = [
  [/\+=/, " Build long text with slice, split or join, not a character at a time."],
  [
    /\|[^()\n]{0,40}\)[*+]/,
    " In a regular expression on long text, repeat a character class and not a group.",
  ],
] as const;

export function memoryError(limitMb: number, code: string): RunError {
  const advice = MEMORY_ADVICE.map(([sign, text]) => (sign.test(code) ? text : "")).join("");
  return runError(
    "memory",
    `The program needed more than ${limitMb} MB of memory. Hold less data at a time.${advice}`,
  );
}

export function timeoutError(limitMs: number, trace: Trace, hasReturned: boolean): RunError {
  const waiting = trace.waitingFor();
  const done = trace.records();
  const callsMs = Math.round(trace.busyMs());
  let cause = "No tool call was pending: look for an endless loop or a long timer.";
  if (waiting)
    cause = `${hasReturned ? "The program had returned, but the run" : "It"} was still waiting for: ${waiting}.`;
  else if (callsMs > limitMs / 2)
    cause = `Its ${done.length === 1 ? "tool call" : `${done.length} tool calls`} took ${callsMs} ms.`;
  return runError("timeout", `The run took longer than its limit of ${limitMs} ms. ${cause}`);
}

/** An allocation that the engine refuses is an ordinary error, raised where the program throws none itself. */
function isRefusedAllocation([name, message, stack]: FailureReport, code: string): boolean {
  if (name !== "RangeError" || message !== "Out of memory") return false;
  const frame = TOP_FRAME.exec(String(stack))?.[0] ?? "";
  return NATIVE_FRAME.test(frame) || (PROGRAM_FRAME.test(frame) && !/throw|reject/.test(code));
}

/** Reads a `Failed` message. */
export function errorOfFailure(failure: number, text: string, code: string, memoryLimit: number): RunError {
  if (failure === Failure.memory) return memoryError(memoryLimit, code);
  if (failure === Failure.deadlock) {
    return runError(
      "deadlock",
      "The program awaits a promise that nothing will ever settle: no call or timer is pending.",
    );
  }
  const report = decodeLines(text) as FailureReport;
  if (isRefusedAllocation(report, code)) return memoryError(memoryLimit, code);
  const [name, message, where] = report;
  if (typeof name !== "string") throw new ProtocolError("an error has no name");
  const kind = failure === Failure.limit ? "limit" : failure === Failure.syntax ? "syntax" : "thrown";
  let line = Number(typeof where === "string" ? PROGRAM_FRAME.exec(where)?.[1] : where);
  if (typeof where === "number" && kind !== "syntax") line = lineAt(code, where);
  const error: RunError = {
    kind,
    name,
    message: clip(show(message, MAX_MESSAGE_CHARS), MAX_MESSAGE_CHARS),
  };
  if (Number.isInteger(line) && line > 0) error.line = line;
  return error;
}

/** What the guest learns of something that was thrown on the host: never a stack. */
export function rejectionOf(thrown: unknown): { message: string; text: string } {
  const rejection: Rejection = { name: "Error", message: "The tool failed.", overLimit: false, fields: {} };
  try {
    const { name, message, ...fields } = describe(thrown);
    rejection.name = name;
    rejection.message = clip(message, MAX_MESSAGE_CHARS);
    rejection.overLimit = thrown instanceof CodecError && thrown.overLimit;
    // Encoded one by one, so that a body which cannot cross does not take the status with it.
    for (const [key, value] of Object.entries(fields)) {
      if (canCross(value)) rejection.fields[key] = value;
    }
    return { message: rejection.message, text: encode(rejection, "error", REJECTION_LIMITS) };
  } catch {
    return { message: rejection.message, text: JSON.stringify({ ...rejection, fields: {} }) };
  }
}

function canCross(field: unknown): boolean {
  try {
    return typeof encodeOrRefuse(field, FIELD_OPTIONS) === "string";
  } catch {
    // It has a getter that throws.
    return false;
  }
}

function describe(thrown: unknown): { name: string; message: string } {
  const source = Object(thrown) as Record<string, unknown>;
  const { name, message } = source;
  if (typeof message !== "string") return { name: "Error", message: show(thrown, MAX_MESSAGE_CHARS) };
  const fields = FIELDS_THAT_CROSS.filter((key) => source[key] !== undefined).map((key) => [
    key,
    source[key],
  ]);
  return {
    ...Object.fromEntries(fields),
    name: typeof name === "string" ? name : "Error",
    message: messageWithReasons(source, name === "ResolveMessage" ? message.replace(IMPORTER, "") : message),
  };
}
