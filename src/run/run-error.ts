import type { ErrorKind, RunError } from "../code-mode/types";

const NAMES: Record<ErrorKind, string> = {
  input: "InputError",
  syntax: "SyntaxError",
  thrown: "Error",
  timeout: "TimeoutError",
  memory: "MemoryError",
  aborted: "AbortError",
  deadlock: "DeadlockError",
  limit: "LimitError",
  busy: "BusyError",
  crash: "CrashError",
};

export const UNKNOWN_OUTCOME = "Unknown outcome: the call had started, and the run ended before it did.";

export function runError(kind: ErrorKind, message: string): RunError {
  return { kind, name: NAMES[kind], message };
}

export const abortedError = (): RunError => runError("aborted", "The run was aborted.");

export function abortReasonOf({ kind, message }: RunError): DOMException {
  return new DOMException(message, kind === "timeout" ? "TimeoutError" : "AbortError");
}
