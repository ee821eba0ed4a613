import { isArray } from "./builtins";

const MAX_REASONS = 5;

/** An `AggregateError`, such as that of `Promise.any`, says what went wrong only in its `errors`. */
export function messageWithReasons(error: unknown, message: string): string {
  const { name, errors } = error as AggregateError;
  if (name !== "AggregateError" || !isArray(errors)) return message;
  let reasons = "";
  for (let i = 0; i < errors.length && i < MAX_REASONS; i++) {
    const reason: unknown = errors[i]?.message ?? errors[i];
    if (typeof reason === "string") reasons += reasons ? `; ${reason}` : reason;
  }
  if (errors.length > MAX_REASONS) reasons += `; and ${errors.length - MAX_REASONS} more`;
  return message && reasons ? `${message}: ${reasons}` : message || reasons;
}
