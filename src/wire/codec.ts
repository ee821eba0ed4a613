import { type Builtins, captureBuiltins } from "./builtins";
import { createDecoder, type Decode } from "./decoder";
import { encodeBuiltin } from "./encode-builtin";
import { createEncoder, type EncodeOptions } from "./encoder";
import type { GuestLimits } from "./messages";
import { createPlainMeasure, type MeasurePlain } from "./plain";

export const builtins: Builtins = captureBuiltins();
export const measurePlain: MeasurePlain = createPlainMeasure(builtins);
const { encodeOrRefuse } = createEncoder(builtins, encodeBuiltin, measurePlain);

export class CodecError extends Error {
  readonly overLimit: boolean;

  constructor(message: string, overLimit: boolean) {
    super(message);
    this.name = overLimit ? "LimitError" : "DataCloneError";
    this.overLimit = overLimit;
  }
}

export type ValueLimits = Pick<GuestLimits, "maxValueChars" | "maxValueDepth">;

/** The host's copy of the codec. Throws a `CodecError` whose message starts with `root`. */
export function encode(
  value: unknown,
  root: string,
  limits: ValueLimits,
  substitute?: EncodeOptions["substitute"],
): string {
  const text = encodeOrRefuse(value, {
    root,
    maxChars: limits.maxValueChars,
    maxDepth: limits.maxValueDepth,
    substitute,
  });
  if (typeof text === "string") return text;
  throw new CodecError(text.message, text.overLimit);
}

export const decode: Decode = createDecoder(builtins);
