const MAX_QUOTED_BODY = 2000;
/** Longer than most keys, and leaves half of a message that has no spaces. */
const MAX_DROPPED = MAX_QUOTED_BODY / 2;

/** Keeps one operation out of the namespace, and becomes its `reason`. */
export class UnsupportedError extends Error {}

/** A reply whose status is not 2xx. */
export class HttpError extends Error {
  override readonly name = "HttpError";
  readonly status: number;
  /** Parsed if it is JSON, text if it is not. */
  readonly body: unknown;

  constructor(operation: string, status: number, text: string, body: unknown) {
    const quoted = text.length > MAX_QUOTED_BODY ? cutShort(text.slice(0, MAX_QUOTED_BODY)) : text;
    super(`${operation} failed with HTTP ${status}${quoted && `: ${quoted}`}`);
    this.status = status;
    this.body = body;
  }
}

/** Drops the token that a cut may have split: part of a secret could not be found and hidden. */
export function cutShort(start: string): string {
  const floor = Math.max(0, start.length - MAX_DROPPED);
  let end = start.length;
  while (end > floor && /[!#-~]/.test(start.charAt(end - 1))) end--;
  return `${start.slice(0, end).toWellFormed()}…`;
}
