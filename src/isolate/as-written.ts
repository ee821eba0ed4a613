import { hasTopLevelReturn } from "./top-level-return";

/** `f<T>(x)` is also valid JavaScript, with another meaning. */
export const MAYBE_TYPE_ARGUMENTS = /[^=]>\(|[^=\s]>\s+\(/;
export const MAYBE_IMPORT = /\bimport\s*[(.]/;
/** A Markdown fence is valid JavaScript too: three templates in a row. */
const NEEDS_PARSER = new RegExp(`${MAYBE_TYPE_ARGUMENTS.source}|${MAYBE_IMPORT.source}|\`\`\`\\w*\\s`);

/** The usual program, plain JavaScript with a `return`, runs without our parser if the engine compiles it. */
export function mayRunAsWritten(code: string): boolean {
  return !NEEDS_PARSER.test(code) && hasTopLevelReturn(code);
}
