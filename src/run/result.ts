import type { Attachment } from "../code-mode/types";
import { ToolImage } from "../tools/image";
import { CodecError, encode, type ValueLimits } from "../wire/codec";
import { rejectionOf } from "./errors";

/** A tool's result as text. Images leave it, and a placeholder stands for each. */
export function encodeResult(
  value: unknown,
  root: string,
  limits: ValueLimits,
): { text: string; images: Iterable<Attachment> } {
  let images: Set<Attachment> | undefined;
  const text = encode(value, root, limits, (instance) => {
    if (!(instance instanceof ToolImage)) return undefined;
    images ??= new Set();
    images.add(instance.attachment);
    return { instead: instance.placeholder };
  });
  return { text, images: images ?? [] };
}

/** How an error about a result starts. The model must not take it for a call that failed, and repeat it. */
export function resultRootOf(callee: string): string {
  return `${callee} ran, but its result`;
}

/** A getter in a result can throw anything. */
export function asResultFault(error: unknown, root: string): CodecError {
  if (error instanceof CodecError) return error;
  return new CodecError({
    message: `${root} could not be read: ${rejectionOf(error).message}`,
    overLimit: false,
  });
}
