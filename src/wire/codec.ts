import { encodeOrRefuse, type Refusal, type Substitute } from "./encoder";
import type { GuestLimits } from "./messages";

export { decode } from "./decoder";

export class CodecError extends Error {
  readonly overLimit: boolean;

  constructor({ message, overLimit }: Refusal) {
    super(message);
    this.name = overLimit ? "LimitError" : "DataCloneError";
    this.overLimit = overLimit;
  }
}

export type ValueLimits = Pick<GuestLimits, "maxValueChars" | "maxValueDepth">;

/** For the host. Throws a `CodecError` whose message starts with `root`. */
export function encode(value: unknown, root: string, limits: ValueLimits, substitute?: Substitute): string {
  const text = encodeOrRefuse(value, {
    root,
    maxChars: limits.maxValueChars,
    maxDepth: limits.maxValueDepth,
    substitute,
  });
  if (typeof text === "string") return text;
  throw new CodecError(text);
}

/** False if the value has no holes and no shared parts. An isolate that lies could spell their tags with escapes. */
export function mayUnfold(encoded: string): boolean {
  return encoded[0] === "!" && /"(?:sparse|ref)"|\\u00[67]/.test(encoded);
}
