const MAX_QUOTED_BODY = 2000;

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

/** Ends the start of a text at its last white space or quote: part of a secret could not be found and hidden. */
export function cutShort(start: string): string {
  return `${/^.*[\s"]/s.exec(start)?.[0] ?? ""}…`;
}
