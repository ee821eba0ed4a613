import type { Limits } from "../code-mode/limits";
import type { Approver } from "../code-mode/types";
import type { Journal } from "../durable/journal";
import { onlyArgument } from "../tools/input/only-argument";
import { once } from "../tools/lazy";
import { isSchemaTool } from "../tools/tool";
import type { ToolCallContext } from "../tools/types";
import { Op } from "../wire/messages";
import { ApprovalError, askLive, denied, isApprovalNeeded } from "./approvals";
import { freezeInput, thawInput } from "./approved-input";
import { Backlog } from "./backlog";
import { rejectionOf } from "./errors";
import { asResultFault, encodeResult, resultRootOf } from "./result";
import { type Shortcut, takeShortcut } from "./shortcuts";
import type { Call, Trace } from "./trace";

/** What the calls need of their run. */
export interface CallsOwner {
  readonly limits: Limits;
  readonly callContext: ToolCallContext;
  readonly approve: Approver | undefined;
  readonly journal: Journal | undefined;
  readonly ended: boolean;
  /** False once the time is up, and while results wait for room in the ring. */
  readonly takesCalls: boolean;
  deliver(op: number, id: number, text: string): void;
  /** Counts what the host keeps. False if that ended the run. */
  keep(chars: number): boolean;
  /** Writes the journal through, or else ends the run. */
  commit(): Promise<void>;
  onWaitChange(): void;
  /** For work that may block the thread while it waits for a person, as `confirm` does. */
  offTheClock<Value>(work: () => Value): Value;
}

const loadUnfolded = once(() => require("./unfolded") as typeof import("./unfolded"));

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

/** An async handler that awaited nothing need not wait for the event loop. A lazy promise has its own `then`. */
function unwrapIfSettled(value: unknown): unknown {
  if (!(value instanceof Promise) || value.then !== Promise.prototype.then) return value;
  if (Bun.peek.status(value) !== "rejected") return Bun.peek(value);
  value.catch(() => {});
  throw Bun.peek(value);
}

/** Takes each call through validation, approval and its handler, and sends the result back. */
export class Calls {
  readonly #owner: CallsOwner;
  readonly #trace: Trace;
  readonly #backlog = new Backlog<Call>(
    () => this.#inFlight < this.#owner.limits.maxCallsInFlight && this.#owner.takesCalls,
    (call) => this.#start(call),
  );
  #open = 0;
  #awaitingApproval = 0;
  #inFlight = 0;

  constructor(owner: CallsOwner, trace: Trace) {
    this.#owner = owner;
    this.#trace = trace;
  }

  get open(): number {
    return this.#open;
  }

  get onlyAwaitApproval(): boolean {
    return this.#open > 0 && this.#open === this.#awaitingApproval;
  }

  admit(call: Call): void {
    this.#open++;
    const { tool, callee } = call.entry;
    try {
      if (call.mayUnfold && !this.#keepUnfolded(call)) return;
      if (isSchemaTool(tool))
        call.input = tool.parse(onlyArgument(call.input as unknown[], tool, callee), callee);
    } catch (error) {
      this.#fail(call, error);
      return;
    }
    if (tool.needsApproval || isThenable(call.input) || this.#owner.journal?.approvalOf(call.id)) {
      this.#clear(call).then(
        (cleared) => cleared && this.#backlog.add(call),
        (error) => this.#fail(call, error),
      );
    } else this.#backlog.add(call);
  }

  startQueued(): void {
    this.#backlog.resume();
  }

  /** False if that ended the run. */
  #keepUnfolded({ input, entry: { tool, callee } }: Call): boolean {
    const owner = this.#owner;
    return owner.keep(
      loadUnfolded().unfoldedChars(input as unknown[], tool, callee, owner.limits.maxValueChars),
    );
  }

  #start(call: Call): void {
    this.#inFlight++;
    // Once a run is in the store, a call starts only after the store knows.
    if (this.#owner.journal?.noteStart(call.id)) this.#owner.commit().then(() => this.#invoke(call));
    else this.#invoke(call);
  }

  /** False if the call must wait for a decision that a later `resume` brings. */
  async #clear(call: Call): Promise<boolean> {
    const { journal, approve, callContext, limits } = this.#owner;
    const { entry, id } = call;
    call.input = await call.input;
    const earlier = journal?.approvalOf(id);
    if (!earlier && !(await isApprovalNeeded(entry, call.input, callContext.context))) return true;
    if (!earlier && call.mayUnfold)
      loadUnfolded().assertShowable(call.record.args, entry.callee, limits.maxValueChars);
    const sent = call.record.args[0];
    const frozen = earlier?.input ?? freezeInput(call.input, sent, limits);
    if (earlier?.decision === false) throw denied(entry.callee);
    if (earlier?.decision === undefined) {
      if (!approve && !journal) {
        throw new ApprovalError(
          `${entry.callee} needs approval, and this host has no way to ask for it. It did not run.`,
        );
      }
      if (!approve) journal?.noteApprovalWanted(id, frozen);
      this.#setAwaiting(call, true);
      if (!approve) return false;
      const ask: Approver = (request) => this.#owner.offTheClock(() => approve(request));
      await askLive(ask, entry, frozen, callContext, limits.maxApprovalWaitMs).finally(() =>
        this.#setAwaiting(call, false),
      );
    }
    call.input = thawInput(frozen, call.input, sent, limits);
    return true;
  }

  #setAwaiting(call: Call, awaiting: boolean): void {
    if (this.#owner.ended) return;
    call.stage = awaiting ? "approval" : "queued";
    this.#awaitingApproval += awaiting ? 1 : -1;
    this.#owner.onWaitChange();
  }

  #invoke(call: Call): void {
    if (this.#owner.ended) return;
    const { tool } = call.entry;
    this.#trace.start(call);
    // A listener may have aborted the run.
    if (this.#owner.ended) return;
    this.#trace.hasRunHandler = true;
    this.#owner.journal?.noteInvoked(call.id);
    try {
      const returned = isSchemaTool(tool)
        ? tool.handler(call.input, this.#owner.callContext)
        : tool.handler(...(call.input as unknown[]));
      const value = unwrapIfSettled(returned);
      if (!isThenable(value)) {
        this.#succeed(call, value);
        return;
      }
      Promise.resolve(value).then(
        (settled) => this.#succeed(call, settled),
        (error) => this.#fail(call, error),
      );
    } catch (error) {
      this.#fail(call, error);
    }
  }

  #succeed(call: Call, value: unknown): void {
    const owner = this.#owner;
    if (owner.ended) return;
    const root = resultRootOf(call.entry.callee);
    let shortcut: Shortcut | undefined;
    let text: string;
    try {
      // A journal keeps each result as one text.
      if (!owner.journal)
        shortcut = takeShortcut(value, root, owner.limits, (portion) =>
          owner.deliver(Op.Portion, call.id, portion),
        );
      text = shortcut?.text ?? this.#encodeResult(value, root);
    } catch (error) {
      this.#fail(call, asResultFault(error, root));
      return;
    }
    if (owner.ended) return;
    this.#settle(call, shortcut?.op ?? Op.Resolve, text, undefined);
    this.#trace.noteReturned(call, value, shortcut ? undefined : text);
  }

  /** Images leave the result, and become the run's attachments. */
  #encodeResult(value: unknown, root: string): string {
    const owner = this.#owner;
    const { text, images } = encodeResult(value, root, owner.limits);
    for (const image of images) {
      if (!owner.keep(image.data.length)) break;
      this.#trace.attachments.push(image);
      owner.journal?.noteImage(image);
    }
    return text;
  }

  #fail(call: Call, error: unknown): void {
    if (this.#owner.ended) return;
    const { message, text } = rejectionOf(error);
    this.#settle(call, Op.Reject, text, message);
  }

  #settle(call: Call, op: number, text: string, error: string | undefined): void {
    const owner = this.#owner;
    if (call.stage === "running") this.#inFlight--;
    this.#open--;
    call.input = undefined;
    this.#trace.end(call, error);
    owner.journal?.noteResult(call.id, text, call.record);
    owner.deliver(op, call.id, text);
    owner.keep((error?.length ?? 0) + (owner.journal ? text.length : 0));
    this.startQueued();
  }
}
