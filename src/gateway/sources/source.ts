import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Secrets } from "../../sources/secrets";

/** What the gateway gives to the code that opens one entry. */
export interface SourceContext {
  readonly workspace: string;
  readonly secrets: Secrets;
  /** Variables that every server's process is given. */
  readonly env: Record<string, string>;
  /** Fires when the time to start is up, or the gateway closes. */
  readonly signal: AbortSignal;
  /** The ms that a start, or a new session, may take. */
  readonly startupTimeout: number;
  /** Writes a line to the gateway's log, under the entry's name and with its secrets hidden. */
  log(line: string): void;
  /** Registers something to end with the gateway, or at once if the entry fails to start. */
  onClose(close: () => Promise<void>): void;
}

export function textValues(values: Record<string, unknown> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

/** Never quotes the text, which may hold a key. */
export function httpUrl(text: string, field: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Error(`${field} must be a URL that starts with http:// or https://.`);
}

/** No shell reads a config, so `~` is filled in here. */
export function resolvePath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=\/|$)/, homedir));
}
