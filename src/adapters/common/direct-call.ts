import { DEFAULT_LIMITS } from "../../code-mode/limits";
import type { Attachment } from "../../code-mode/types";
import { ApprovalError, askLive, isApprovalNeeded } from "../../run/approvals";
import { freezeInput } from "../../run/approved-input";
import { rejectionOf } from "../../run/errors";
import { encodeResult, resultRootOf } from "../../run/result";
import { untilAborted } from "../../run/until-aborted";
import { ToolInputError } from "../../tools/input/outcome";
import { loadJsonReader } from "../../tools/lazy";
import type { CatalogEntry, SchemaTool, ToolCallContext } from "../../tools/types";
import { decode } from "../../wire/codec";
import { answerFor } from "./answer";
import { inOwnForm } from "./input-schema";
import type { AdapterOptions, Answer, SdkCall } from "./types";

export type DirectEntry = CatalogEntry & { readonly tool: SchemaTool };

const readers = new WeakMap<SchemaTool, (json: unknown) => unknown>();

/** A call that the model makes itself. It is validated, approved and answered by the rules of a program's. */
export async function callDirectly(
  entry: DirectEntry,
  json: unknown,
  { signal, context, approved }: SdkCall,
  { approve, maxReplyChars }: Pick<AdapterOptions, "approve" | "maxReplyChars">,
): Promise<Answer> {
  const { tool, callee } = entry;
  const call: ToolCallContext = { signal: signal ?? new AbortController().signal, context };
  const run = async (): Promise<unknown> => {
    const args = argumentsOf(tool, json);
    const input = await tool.parse(args, callee);
    if (!approved && (await isApprovalNeeded(entry, input, context))) {
      if (!approve) throw new ApprovalError(`${callee} needs approval, which was not given. It did not run.`);
      const frozen = freezeInput(input, args, DEFAULT_LIMITS);
      await askLive(approve, entry, frozen, call, DEFAULT_LIMITS.maxApprovalWaitMs);
    }
    call.signal.throwIfAborted();
    return tool.handler(input, call);
  };
  try {
    // SDKs wait for a tool even after an abort.
    return answerFor(withoutImages(await untilAborted(run, call.signal), callee), maxReplyChars);
  } catch (error) {
    return failedAnswer(error, call.signal, maxReplyChars);
  }
}

export function failedAnswer(
  error: unknown,
  signal: AbortSignal | undefined,
  maxChars: number | undefined,
): Answer {
  const kind = signal?.aborted ? "aborted" : error instanceof ToolInputError ? "input" : "thrown";
  const name = error instanceof Error ? error.name : "Error";
  return answerFor({ error: { kind, name, message: rejectionOf(error).message } }, maxChars);
}

/** False for bad input and for a check that throws: the call is refused anyway, so nobody need be asked. */
export async function wouldNeedApproval(
  entry: DirectEntry,
  json: unknown,
  context: unknown,
): Promise<boolean> {
  try {
    return await isApprovalNeeded(entry, await entry.tool.parse(argumentsOf(entry.tool, json)), context);
  } catch {
    return false;
  }
}

/** Undoes what `inputSchemaOf` did to the top of the schema and to the types that JSON lacks. */
function argumentsOf(tool: SchemaTool, json: unknown): unknown {
  return readers.getOrInsertComputed(tool, () => loadJsonReader().jsonReaderFor(tool.parameters))(
    inOwnForm(tool, json),
  );
}

function withoutImages(value: unknown, callee: string): { result: unknown; attachments: Attachment[] } {
  const { text, images } = encodeResult(value ?? null, resultRootOf(callee), DEFAULT_LIMITS);
  return { result: decode(text), attachments: [...images] };
}
