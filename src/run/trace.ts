import type { Attachment, RunEvent, ToolCall } from "../code-mode/types";
import type { CatalogEntry } from "../tools/types";
import { decode, mayUnfold } from "../wire/codec";
import { UNKNOWN_OUTCOME } from "./run-error";

export interface Call {
  readonly id: number;
  readonly entry: CatalogEntry;
  readonly record: ToolCall;
  /** Whether the arguments may have holes or shared parts. */
  readonly mayUnfold: boolean;
  stage: "queued" | "approval" | "running" | "done";
  /** The arguments, and then what validation and approval make of them. */
  input: unknown;
  startedAt: number;
  /** For the list of calls in the model's text: a small result's text, or else its shape. */
  returned: { encoded: string } | { shape: string } | undefined;
}

type WithoutRunId<Event> = Event extends unknown ? Omit<Event, "runId"> : never;
export type Emit = (event: WithoutRunId<RunEvent>) => void;

const MAX_KEPT_RESULT_CHARS = 2048;
const MAX_COPIED_ARGUMENT_CHARS = 2 ** 14;

function shapeOf(value: unknown): string {
  return (require("../display/shape") as typeof import("../display/shape")).shapeOf(value);
}

/** A record has arguments of its own, as a handler may change those that it gets. A large copy is made on demand. */
function recordOf(name: string, args: unknown[], encoded: string): ToolCall {
  let own: unknown[] | undefined;
  const copy = (): unknown[] => (own ??= decode(encoded) as unknown[]);
  if (encoded.length <= MAX_COPIED_ARGUMENT_CHARS) {
    const canChange = args.some((arg) => typeof arg === "object");
    return { name, args: canChange ? copy() : args, durationMs: 0, ok: false };
  }
  return {
    name,
    get args() {
      return copy();
    },
    set args(value) {
      own = value;
    },
    durationMs: 0,
    ok: false,
  };
}

/** A run's calls, in the order that the program made them. */
export class Trace {
  readonly calls: Call[] = [];
  readonly attachments: Attachment[] = [];
  /** False while every call was refused or is still waiting. */
  hasRunHandler = false;
  readonly #emit: Emit | undefined;

  constructor(emit: Emit | undefined) {
    this.#emit = emit;
  }

  /** `args` is what `encoded` holds, and goes to the handler. */
  add(entry: CatalogEntry, args: unknown[], encoded: string): Call {
    const record = recordOf(entry.name, args, encoded);
    const call: Call = {
      id: this.calls.length,
      entry,
      record,
      mayUnfold: mayUnfold(encoded),
      stage: "queued",
      input: args,
      startedAt: 0,
      returned: undefined,
    };
    this.calls.push(call);
    return call;
  }

  start(call: Call): void {
    call.stage = "running";
    call.startedAt = performance.now();
    this.#emit?.({ type: "call-start", callId: call.id, name: call.record.name, args: call.record.args });
  }

  end(call: Call, error: string | undefined): void {
    // A call that is refused starts and ends at once, so that events always come in pairs.
    if (call.stage !== "running") this.start(call);
    call.stage = "done";
    call.record.durationMs = performance.now() - call.startedAt;
    call.record.ok = error === undefined;
    if (error !== undefined) call.record.error = error;
    this.#emit?.({ type: "call-end", callId: call.id, call: call.record });
  }

  /** The value itself is not kept, since the host may go on to change it. */
  noteReturned(call: Call, value: unknown, encoded: string | undefined): void {
    const isSmall = encoded !== undefined && encoded.length <= MAX_KEPT_RESULT_CHARS;
    call.returned = isSmall ? { encoded } : { shape: shapeOf(value) };
  }

  /** Such as `a, b (3 calls)`. */
  waitingFor(): string {
    const open = Map.groupBy(
      this.calls.filter(({ stage }) => stage !== "done"),
      ({ entry }) => entry.callee,
    );
    return [...open]
      .slice(0, 20)
      .map(([name, { length }]) => (length > 1 ? `${name} (${length} calls)` : name))
      .join(", ");
  }

  /** For how long at least one of the finished calls was at work. */
  busyMs(): number {
    let [total, countedUntil] = [0, 0];
    for (const { startedAt, record } of this.calls.toSorted((a, b) => a.startedAt - b.startedAt)) {
      const end = Math.max(startedAt + record.durationMs, countedUntil);
      total += end - Math.max(startedAt, countedUntil);
      countedUntil = end;
    }
    return total;
  }

  /** Ends the calls that the run leaves unfinished. */
  abandon(): void {
    for (const call of this.calls) {
      if (call.stage !== "done")
        this.end(call, call.stage === "running" ? UNKNOWN_OUTCOME : "Not run: the run ended first.");
    }
  }

  /** The finished calls. */
  records(): ToolCall[] {
    const records: ToolCall[] = [];
    for (const { stage, record } of this.calls) if (stage === "done") records.push(record);
    return records;
  }

  /** Gives the shape of what a call returned. */
  shapes(): (record: ToolCall) => string | undefined {
    const returns = new Map(this.calls.map(({ record, returned }) => [record, returned]));
    return (record) => {
      const returned = returns.get(record);
      return returned && ("shape" in returned ? returned.shape : shapeOf(decode(returned.encoded)));
    };
  }
}
