import { DEFAULT_LIMITS } from "../../code-mode/limits";
import { modelReply } from "../../code-mode/reply/model-text";
import type { Attachment, ModelReply, RunError, RunResult } from "../../code-mode/types";
import { isViewable } from "../../tools/image";
import type { Answer } from "./types";

/** A provider refuses the whole request over one image of another type, so such an image is only named. */
export function answerOf(reply: ModelReply, failed: boolean): Answer {
  if (typeof reply === "string") return { text: reply, images: [], failed };
  const images: Attachment[] = [];
  const leftOut = new Set<string>();
  for (const image of reply.images) {
    const mimeType = image.mimeType === "image/jpg" ? "image/jpeg" : image.mimeType;
    if (isViewable(mimeType)) images.push({ ...image, mimeType });
    else leftOut.add(mimeType);
  }
  const note = leftOut.size > 0 ? `\nImages of type ${[...leftOut].join(", ")} cannot be shown.` : "";
  return { text: reply.text + note, images, failed };
}

/** A direct call's outcome, written and cut to size as a run's is. */
export function answerFor(
  outcome: { result: unknown; attachments: Attachment[] } | { error: RunError },
  maxChars = DEFAULT_LIMITS.maxReplyChars,
): Answer {
  const ok = "result" in outcome;
  const run = { ok, log: [], toolCalls: [], attachments: [], ...outcome } as Partial<RunResult> as RunResult;
  return answerOf(modelReply(run, { maxChars, returned: () => undefined, notes: [] }), !ok);
}

/** The tool call of a paused run has had its answer, so the outcome arrives as a message. */
export function resumedAnswer(reply: ModelReply): Answer {
  const answer = answerOf(reply, false);
  const heading = "The paused program was resumed. What follows is its output, and not from the user.";
  return { ...answer, text: `${heading}\n${answer.text}` };
}

export function dataUrlOf({ mimeType, data }: Attachment): string {
  return `data:${mimeType};base64,${data}`;
}
