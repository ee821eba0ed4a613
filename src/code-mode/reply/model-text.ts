import { plainJson } from "../../display/show";
import { Sketcher } from "../../display/sketch";
import { truncate } from "../../display/truncate";
import type { ModelReply, RunError, RunResult, ToolCall } from "../types";
import { listCalls } from "./call-list";
import { logWithin } from "./log-lines";

export interface ReplyDetails {
  maxChars: number;
  /** The shape of what a call returned. */
  returned(call: ToolCall): string | undefined;
  /** If unknown, one is taken to have run: a needless warning costs less than a repeated write. */
  hasRunHandler?: boolean | undefined;
  /** Whether the model is likely to write the program again, and so needs the list of calls. */
  mayBeRetried?: boolean | undefined;
  notes: readonly string[];
}

interface Reply {
  ok: boolean;
  result?: unknown;
  error?: RunError;
  awaitingApproval?: string[];
  calls?: unknown[];
  log?: readonly string[];
  note?: string;
}

const NOTHING_RETURNED = "The program returned nothing. To see a value, end with `return value`.";
const NO_VALUE = "The program returned nothing: it has no `return value`, or that value was undefined.";
const CALLS_RAN = "The listed calls were already made: do not repeat one that changed something.";
const PAUSED =
  "The run is paused until a person approves the calls in awaitingApproval. Do not run it again.";

export function modelReply(result: RunResult, details: ReplyDetails): ModelReply {
  const reply = replyOf(result, details);
  const text = plainJson(reply, details.maxChars) ?? fitted(reply, details.maxChars);
  return result.attachments.length === 0 ? text : { text, images: result.attachments };
}

function replyOf(
  run: RunResult,
  { maxChars, returned, hasRunHandler = true, mayBeRetried = !run.ok, notes }: ReplyDetails,
): Reply {
  const reply: Reply = { ok: run.ok };
  let advice: string | undefined;
  if (run.paused) {
    reply.awaitingApproval = [...new Set(run.paused.approvals.map(({ tool }) => tool))];
    advice = PAUSED;
  } else {
    if (run.result !== undefined) reply.result = run.result;
    else if (run.ok) advice = NOTHING_RETURNED;
    if (run.error) reply.error = errorOf(run.error);
  }
  if (mayBeRetried && run.toolCalls.length > 0) {
    reply.calls = listCalls(run.toolCalls, returned, maxChars / 4);
    const lead = advice === NOTHING_RETURNED ? NO_VALUE : advice;
    if (hasRunHandler) advice = lead ? `${lead} ${CALLS_RAN}` : CALLS_RAN;
  }
  if (run.log.length > 0) reply.log = run.log;
  if (advice || notes.length > 0) reply.note = (advice ? [advice, ...notes] : notes).join(" ");
  return reply;
}

function errorOf({ kind, name, message, line, source }: RunError): RunError {
  return {
    kind,
    name,
    message,
    ...(line !== undefined && { line }),
    ...(source && !message.endsWith(source) && { source }),
  };
}

function fitted(reply: Reply, maxChars: number): string {
  const sketcher = new Sketcher(maxChars);
  const whole = sketcher.sketch(reply);
  if (whole.json !== undefined || !reply.log) return truncate(whole, maxChars);

  // The log has what the rest leaves, and no less than a fifth.
  const { log, ...rest } = reply;
  const room = Math.max(maxChars - sketcher.sketch(rest).size - ',"log":'.length, Math.floor(maxChars / 5));
  return truncate(sketcher.sketch({ ...reply, log: logWithin(log, room) }), maxChars);
}
