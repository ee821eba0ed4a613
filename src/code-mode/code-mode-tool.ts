import type { StoredRunOpening } from "../durable/stored-run";
import { runError } from "../run/run-error";
import type { Emit } from "../run/trace";
import { catalogOf } from "../tools/catalog";
import { once } from "../tools/lazy";
import type { CatalogEntry } from "../tools/types";
import { caughtFault } from "./reply/caught";
import { addNote, type Report, Runner } from "./runner";
import { resolveSettings } from "./settings";
import { listTools } from "./tool-listing";
import type {
  CodeModeOptions,
  CodeModeTool,
  ModelReply,
  RunError,
  RunEvent,
  RunOptions,
  RunResult,
  ToolCall,
} from "./types";

const lazily = {
  prompt: () => require("./prompt") as typeof import("./prompt"),
  reply: () => require("./reply/model-text") as typeof import("./reply/model-text"),
  hints: () => require("./reply/hints") as typeof import("./reply/hints"),
  slips: () => require("./reply/slips") as typeof import("./reply/slips"),
  journal: () => require("../durable/journal") as typeof import("../durable/journal"),
  storedRun: () => require("../durable/stored-run") as typeof import("../durable/stored-run"),
};

const MAX_SESSION_ID_CHARS = 512;
const TOOL_WIDE_RESTRICTIONS = ["timeout", "memoryLimit", "limits", "toolWhitelist"] as const;

function checkRunOptions(options: RunOptions): RunError | undefined {
  if (options instanceof AbortSignal) return runError("input", "Pass the signal as { signal }.");
  // Other keys pass, so that a framework's call options can be handed on.
  const restriction = TOOL_WIDE_RESTRICTIONS.find((name) => (options as CodeModeOptions)[name] !== undefined);
  if (restriction)
    return runError(
      "input",
      `\`${restriction}\` is an option of codeModeTool, and cannot be set for one run.`,
    );
  const { signal, session, approve } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal))
    return runError("input", "`signal` must be an AbortSignal.");
  if (approve !== undefined && typeof approve !== "function")
    return runError("input", "`approve` must be a function.");
  if (
    session === undefined ||
    (typeof session === "string" && session && session.length <= MAX_SESSION_ID_CHARS)
  )
    return undefined;
  return runError("input", `\`session\` must be a string of 1 to ${MAX_SESSION_ID_CHARS} characters.`);
}

function checkCode(code: unknown, maxChars: number): RunError | undefined {
  if (typeof code !== "string" || !/\S/.test(code)) {
    return runError("input", 'Give the program as a string: { "code": "return await ..." }.');
  }
  if (code.length <= maxChars) return undefined;
  return runError("limit", `The code has ${code.length} characters, over the limit of ${maxChars}.`);
}

/** A listener's mistake must not cost a run, nor pass unseen. */
function emitterFor(onEvent: (event: RunEvent) => unknown, runId: number): Emit {
  const report = (error: unknown): void => console.error("bun-codemode: onEvent failed:", error);
  return (event) => {
    try {
      const returned = onEvent({ ...event, runId });
      if (returned instanceof Promise) returned.catch(report);
    } catch (error) {
      report(error);
    }
  };
}

/** Makes the `run_code` tool. Throws for bad options. No process starts before the first run. */
export function codeModeTool(options: CodeModeOptions): CodeModeTool {
  const settings = resolveSettings(options);
  const { limits, onEvent, store } = settings;
  const listing = listTools(catalogOf(settings.tools), settings);
  const runner = new Runner(settings, listing);
  const details = new WeakMap<RunResult, Report>();
  const callees = once(() => listing.callable.map(({ callee }) => callee));
  let description = settings.description;
  let byName: Map<string, CatalogEntry> | undefined;
  let runs = 0;

  /** `codeOf` gives the code that the report's line numbers refer to. */
  async function observe(
    work: (emit: Emit | undefined) => Report | Promise<Report>,
    codeOf: () => string,
  ): Promise<RunResult> {
    const startedAt = performance.now();
    runs++;
    const emit = onEvent && emitterFor(onEvent, runs);
    let report: Report;
    try {
      report = await work(emit);
    } catch (error) {
      report = {
        error: runError("crash", `The ${store ? "store" : "host"} failed: ${(error as Error).message}`),
      };
    }
    const { error, paused, log = [], toolCalls = [], attachments = [] } = report;
    const { backend } = runner.pools.at(0);
    const result: RunResult = { ok: !error && !paused, log, toolCalls, attachments, durationMs: 0, backend };
    if (report.result !== undefined) result.result = report.result;
    if (paused) result.paused = paused;
    if (error) result.error = explain(error, codeOf(), toolCalls);
    const caught = result.ok ? caughtFault(result) : undefined;
    const advice = caught && explain(caught, codeOf(), toolCalls).message;
    if (advice && advice !== caught.message) addNote(report, advice);
    if (result.ok && result.result === undefined && toolCalls.length > 0) {
      const slip = lazily.slips().adviseOnNothing(codeOf(), callees());
      if (slip) addNote(report, slip);
    }
    report.mayBeRetried =
      !result.ok || caught !== undefined || (result.result === undefined && log.length === 0);
    if (report.mayBeRetried || report.notes) details.set(result, report);
    result.durationMs = performance.now() - startedAt;
    emit?.({ type: "run-end", result });
    return result;
  }

  function explain(error: RunError, code: string, toolCalls: ToolCall[]): RunError {
    if (error.kind !== "thrown" && error.kind !== "syntax" && error.line === undefined) return error;
    return lazily.hints().explain(
      error,
      code,
      callees(),
      toolCalls.some((call) => call.error === error.message),
    );
  }

  function run(code: string, runOptions?: RunOptions): Promise<RunResult> {
    const options = runOptions ?? {};
    return observe(
      (emit) => {
        emit?.({ type: "run-start", code: typeof code === "string" ? code : "" });
        const error = checkCode(code, limits.maxCodeChars) ?? checkRunOptions(options);
        return error ? { error } : runner.carryOut({ code, options, emit });
      },
      () => code,
    );
  }

  function resume(
    runId: string,
    decisions: Record<string, boolean>,
    runOptions?: RunOptions,
  ): Promise<RunResult> {
    const options = runOptions ?? {};
    let code = "";
    return observe(
      async (emit) => {
        const error = store
          ? checkRunOptions(options)
          : runError("input", "resume needs the `store` option.");
        byName ??= new Map(listing.callable.map((entry) => [entry.name, entry]));
        const entryNamed = (name: string): CatalogEntry | undefined => byName?.get(name);
        let opened: StoredRunOpening | Report = { error };
        try {
          if (store && !error)
            opened = await runner.read(
              () => lazily.storedRun().openStoredRun(store, limits.maxPausedMs, runId, decisions, entryNamed),
              options.signal,
            );
          if ("replay" in opened) code = opened.replay.code;
        } finally {
          emit?.({ type: "run-start", code });
        }
        if (!("replay" in opened)) return opened;
        return runner.carryOut({
          code,
          options,
          emit,
          stored: { journal: opened.journal, session: opened.replay.session },
        });
      },
      () => code,
    );
  }

  function reply(result: RunResult): ModelReply {
    const report = details.get(result);
    const returned = report?.trace?.shapes() ?? (() => undefined);
    const hasRunHandler = report?.trace?.hasRunHandler;
    return lazily.reply().modelReply(result, {
      maxChars: limits.maxReplyChars,
      returned,
      hasRunHandler,
      mayBeRetried: report?.mayBeRetried,
      notes: report?.notes ?? [],
    });
  }

  const dispose = (): Promise<void> => runner.dispose();

  return {
    get description() {
      description ??= lazily.prompt().buildPrompt(listing, settings);
      return description;
    },
    input: {
      type: "object",
      properties: { code: { type: "string", description: "The body of an async function." } },
      required: ["code"],
      additionalProperties: false,
    },
    handler: (input, runOptions) =>
      run((input as { code: string } | undefined)?.code as string, runOptions).then(reply),
    run,
    resume,
    reply,
    async listPaused() {
      const stored = (await store?.listRuns()) ?? [];
      return stored.map(({ runId, approvals, expiresAt }) => ({
        runId,
        approvals: approvals === undefined ? [] : lazily.journal().readApprovals(approvals),
        resuming: approvals === undefined,
        expiresAt: new Date(expiresAt),
      }));
    },
    cancel: async (runId) => (await store?.deleteRun(runId)) ?? false,
    deleteSession: (session) => runner.sessions.delete(session),
    stats: () => ({ ...runner.pools.stats(), runs }),
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}
