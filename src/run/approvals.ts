import type { Approver } from "../code-mode/types";
import { clearTimeout, setTimeout } from "../pool/timers";
import { asksApproval } from "../tools/tool";
import type { CatalogEntry, ToolCallContext } from "../tools/types";
import { decode } from "../wire/codec";
import { untilAborted } from "./until-aborted";

export class ApprovalError extends Error {
  override readonly name = "ApprovalError";
}

export function denied(tool: string): ApprovalError {
  return new ApprovalError(
    `${tool} was denied approval and did not run. Do not call it again unless asked to.`,
  );
}

export async function isApprovalNeeded(
  { tool, callee }: CatalogEntry,
  input: unknown,
  context: unknown,
): Promise<boolean> {
  try {
    return await asksApproval(tool, input, context);
  } catch (error) {
    throw new ApprovalError(`${callee} did not run, because its approval check failed: ${messageOf(error)}`);
  }
}

/** Resolves if `approve` says yes in time. */
export async function askLive(
  approve: Approver,
  entry: CatalogEntry,
  frozen: string,
  call: ToolCallContext,
  waitMs: number,
): Promise<void> {
  const gaveUp = new AbortController();
  const signal = AbortSignal.any([call.signal, gaveUp.signal]);
  const timer = setTimeout(() => gaveUp.abort(new Error(`no answer came within ${waitMs} ms`)), waitMs);
  let answer: unknown;
  try {
    answer = await untilAborted(
      () => approve({ tool: entry.name, input: decode(frozen), context: call.context, signal }),
      signal,
    );
  } catch (error) {
    throw new ApprovalError(
      `${entry.callee} did not run, because asking for approval failed: ${messageOf(error)}`,
    );
  } finally {
    clearTimeout(timer);
  }
  if (answer !== true) throw denied(entry.callee);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
