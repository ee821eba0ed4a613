import { lineAt } from "../../wire/lines";
import type { RunError } from "../types";

/**
 * The errors for which an engine reports the last position that it recorded, and the text that can raise
 * each. The patterns match too much on purpose: a false match only leaves the line where it was.
 */
const UNPLACED = [
  {
    wording: /^Right side of assignment cannot be destructured$/,
    site: /\{[^{]*?\}(?=(?:\s*,[^{}]*[)\]]\s*|[\s)\]]*)(?:[=:{/]|of\b))/g,
  },
  { wording: /^Spread syntax requires/, site: /\.\.\./g },
];

/** Moves an error to a later line, if no other line can have raised it. */
export function locate(error: RunError, code: string): RunError {
  const fault = error.name === "TypeError" && UNPLACED.find(({ wording }) => wording.test(error.message));
  if (!fault) return error;
  const [site, other] = code.matchAll(fault.site);
  if (!site || other) return error;
  const line = lineAt(code, site.index);
  return line > (error.line ?? 0) ? { ...error, line } : error;
}
