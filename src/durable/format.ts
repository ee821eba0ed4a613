import type { Attachment } from "../code-mode/types";

/** Covers the journal's events and the value codec's text. Raising it takes a tested migration. */
export const FORMAT_VERSION = 1;

export interface SessionSnapshot {
  id: string;
  /** The encoded state that the run started with. */
  state: string;
  /** Changes each time that the session expires and starts empty. Absent until it first does. */
  epoch?: string | undefined;
}

/** Values are in the codec's text. Calls are numbered from 0, in the order of their events. */
export type JournalEvent =
  | [type: "program", code: string, session: SessionSnapshot | null]
  | [type: "tool", name: string, fingerprint: string]
  | [type: "call", tool: string, args: string]
  | [type: "approval", call: number, approvalId: string, input: string]
  | [type: "start", call: number]
  | [type: "withdraw", call: number]
  | [type: "result", call: number, value: string, durationMs: number, error: string | null]
  | [type: "image", attachment: Attachment]
  | [type: "fire", timer: number]
  | [type: "tape", readings: string]
  | [type: "pause"]
  | [type: "save"];

export function checkFormat(what: string, version: number): void {
  if (version === FORMAT_VERSION) return;
  throw new Error(
    `${what} has format version ${version}, and this release of bun-codemode reads version ${FORMAT_VERSION}. Upgrade bun-codemode.`,
  );
}
