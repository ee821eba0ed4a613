import type { Attachment, RunError } from "../code-mode/types";
import { runError } from "../run/run-error";
import type { Call, Trace } from "../run/trace";
import { decode, encode } from "../wire/codec";
import { Op } from "../wire/messages";
import type { JournalEvent, SessionSnapshot } from "./format";

export interface Approval {
  id: string;
  /** Encoded. */
  input: string;
  decision?: boolean;
}

interface RecordedCall {
  tool: string;
  args: string;
  started: boolean;
  result?: { value: string; durationMs: number; error: string | null };
}

function diverged(how: string): RunError {
  return runError(
    "input",
    `The run cannot be resumed: its replay diverged, as ${how}. No new call was made.`,
  );
}

const UNLIMITED = { maxValueChars: Infinity, maxValueDepth: Infinity };

/** A later release may spell a value otherwise than the one that stored it. */
function isSameValue(stored: string, present: string): boolean {
  const respell = (text: string): string => encode(decode(text), "arguments", UNLIMITED);
  return stored === present || respell(stored) === respell(present);
}

/** What a stored run has done so far, and the check that a second pass does the same. */
export class Replay {
  code = "";
  session: SessionSnapshot | undefined;
  readonly fingerprints = new Map<string, string>();
  readonly calls: RecordedCall[] = [];
  readonly approvals = new Map<number, Approval>();
  readonly tape: string[] = [];
  readonly #attachments: Attachment[] = [];
  readonly #deliveries: [op: number, id: number, text: string][] = [];
  readonly #fires = new Map<number, number>();
  /** A journal that stops short of a pause may lack the last calls that the program made. */
  readonly #complete: boolean;

  constructor(events: JournalEvent[]) {
    for (const event of events) this.#apply(event);
    this.#complete = events.at(-1)?.[0] === "pause";
  }

  /** Sends every result and timer again, in their first order. */
  redeliver(deliver: (op: number, id: number, text: string) => void, trace: Trace): void {
    for (const [op, id, text] of this.#deliveries) deliver(op, id, text);
    trace.attachments.push(...this.#attachments);
    trace.hasRunHandler ||= this.calls.some(({ result }) => result);
  }

  /** Whether the timer that the program just set is among those sent again. */
  alreadyFires(timer: number): boolean {
    const fires = this.#fires.get(timer) ?? 0;
    this.#fires.set(timer, fires - 1);
    return fires > 0;
  }

  /** Checks a call against the journal, and marks it done if it finished back then. */
  match(call: Call, args: string): RunError | undefined {
    const recorded = this.calls[call.id];
    const { name } = call.entry;
    if (!recorded) return this.#complete ? diverged(`it now also calls ${name}`) : undefined;
    if (recorded.tool !== name)
      return diverged(`call ${call.id + 1} went to ${recorded.tool}, and now goes to ${name}`);
    if (!isSameValue(recorded.args, args))
      return diverged(`call ${call.id + 1}, to ${name}, now has other arguments`);
    if (!recorded.result) return undefined;
    const { value, durationMs, error } = recorded.result;
    call.stage = "done";
    Object.assign(call.record, { durationMs, ok: error === null }, error === null ? {} : { error });
    if (error === null) call.returned = { encoded: value };
    return undefined;
  }

  checkCallCount(count: number): RunError | undefined {
    const missing = this.calls[count];
    return missing && diverged(`it no longer makes call ${count + 1}, to ${missing.tool}`);
  }

  #apply(event: JournalEvent): void {
    switch (event[0]) {
      case "program":
        this.code = event[1];
        this.session = event[2] ?? undefined;
        break;
      case "tool":
        this.fingerprints.set(event[1], event[2]);
        break;
      case "call":
        this.calls.push({ tool: event[1], args: event[2], started: false });
        break;
      case "approval":
        this.approvals.set(event[1], { id: event[2], input: event[3] });
        break;
      case "start":
      case "withdraw":
        (this.calls[event[1]] as RecordedCall).started = event[0] === "start";
        break;
      case "result": {
        const [, id, value, durationMs, error] = event;
        (this.calls[id] as RecordedCall).result = { value, durationMs, error };
        this.#deliveries.push([error === null ? Op.Resolve : Op.Reject, id, value]);
        break;
      }
      case "image":
        this.#attachments.push(event[1]);
        break;
      case "fire":
        this.#fires.set(event[1], (this.#fires.get(event[1]) ?? 0) + 1);
        this.#deliveries.push([Op.Fire, event[1], ""]);
        break;
      case "tape":
        this.tape.push(event[1]);
        break;
    }
  }
}
