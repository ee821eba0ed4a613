import type { RunStore } from "../durable/store";
import type { ToolSet } from "../tools/types";
import type { Limits } from "./limits";

export type Backend = "ffi" | "worker";

/** Set by the host from what happened. Guest code cannot forge a kind by naming an error. */
export type ErrorKind =
  "input" | "syntax" | "thrown" | "timeout" | "memory" | "aborted" | "deadlock" | "limit" | "busy" | "crash";

export interface RunError {
  kind: ErrorKind;
  name: string;
  message: string;
  /** Counted from 1, in the text that the model sent. */
  line?: number;
  /** The text of that line, shortened if it is long. */
  source?: string;
}

export interface ToolCall {
  name: string;
  args: unknown[];
  durationMs: number;
  ok: boolean;
  error?: string;
}

export interface Attachment {
  type: "image";
  mimeType: string;
  /** Base64. */
  data: string;
}

export interface PendingApproval {
  id: string;
  tool: string;
  input: unknown;
}

export interface PausedRun {
  runId: string;
  approvals: PendingApproval[];
  /** A resume has taken the run up, and is at work or was killed. */
  resuming: boolean;
  expiresAt: Date;
}

export interface RunResult {
  ok: boolean;
  result?: unknown;
  error?: RunError;
  log: string[];
  toolCalls: ToolCall[];
  attachments: Attachment[];
  paused?: { runId: string; approvals: PendingApproval[] };
  durationMs: number;
  backend: Backend;
}

export type RunEvent = { runId: number } & (
  | { type: "run-start"; code: string }
  | { type: "run-end"; result: RunResult }
  | { type: "call-start"; callId: number; name: string; args: unknown[] }
  | { type: "call-end"; callId: number; call: ToolCall }
  | { type: "log"; line: string }
);

export interface ApprovalRequest {
  tool: string;
  input: unknown;
  context: unknown;
  signal: AbortSignal;
}

export type Approver = (request: ApprovalRequest) => boolean | Promise<boolean>;

export interface CodeModeOptions {
  tools: ToolSet;
  /** TypeScript text put in the prompt as it is. */
  types?: string;
  /** Replaces the whole prompt. */
  description?: string;
  /** Wall-clock ms for a run, tool time included, from when an isolate takes it. */
  timeout?: number;
  /** MB that one run may add to its isolate. */
  memoryLimit?: number;
  backend?: Backend | "auto";
  /** Most isolates at once; started on demand. */
  poolSize?: number;
  /** Runs before an isolate's VM is replaced. */
  recycleAfter?: number;
  limits?: Partial<Limits>;
  onEvent?: (event: RunEvent) => void;
  toolWhitelist?: readonly string[];
  deferredThreshold?: number;
  coreToolNames?: readonly string[];
  approve?: Approver;
  store?: RunStore;
  /** Says that runs are given a `session`, so that the prompt mentions `state`. */
  sessions?: boolean;
}

export interface RunOptions {
  signal?: AbortSignal | undefined;
  /** Passed to handlers and approval checks. */
  context?: unknown;
  session?: string | undefined;
  /** Takes the place of the `approve` option for this run. */
  approve?: Approver | undefined;
}

/** What the model reads: JSON text, beside the images if tools returned any. */
export type ModelReply = string | { text: string; images: Attachment[] };

export interface AIToolDefinition {
  readonly description: string;
  /** The JSON Schema of `{ code: string }`. */
  readonly input: {
    type: "object";
    properties: { code: { type: "string"; description: string } };
    required: ["code"];
    additionalProperties: false;
  };
  handler(input: unknown, options?: RunOptions): Promise<ModelReply>;
}

export interface CodeModeStats {
  backend: Backend;
  isolates: number;
  idle: number;
  running: number;
  queued: number;
  /** Totals since the tool was made. */
  runs: number;
  spawned: number;
  pids: number[];
}

export interface CodeModeTool extends AIToolDefinition, AsyncDisposable {
  run(code: string, options?: RunOptions): Promise<RunResult>;
  resume(runId: string, decisions: Record<string, boolean>, options?: RunOptions): Promise<RunResult>;
  /** The model's text for a result that `run` or `resume` gave. */
  reply(result: RunResult): ModelReply;
  listPaused(): Promise<PausedRun[]>;
  /** Removes a paused run. False if there was none. */
  cancel(runId: string): Promise<boolean>;
  /** Removes a session's `state`. False if there was none. */
  deleteSession(session: string): Promise<boolean>;
  stats(): CodeModeStats;
  dispose(): Promise<void>;
}
