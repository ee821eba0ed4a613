import { compiles } from "./javascript";

/** A program with the inside of its longest pair of braces turned into a comment of the same length. */
export interface Outline {
  code: string;
  hidden: string;
  /** The index of the opening brace. */
  at: number;
}

/**
 * Most programs with no `return` are one long function and a call. Its body is slow to make a tree of, and
 * has no bearing on the result. The caller must check that the braces are indeed a function's.
 */
export function outlineOf(code: string): Outline | undefined {
  let depth = 0;
  let at = 0;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    if (brace === "{" && depth++ === 0) at = index;
    if (brace === "{" || --depth !== 0 || index - at < Math.max(code.length / 2, 80)) continue;
    const hidden = code.slice(at + 1, index);
    // Braces in strings were counted too, so the engine has to agree that this is a whole body.
    if (!compiles(hidden)) return undefined;
    return {
      code: `${code.slice(0, at + 1) + "/*".padEnd(hidden.length - 2)}*/${code.slice(index)}`,
      hidden,
      at,
    };
  }
  return undefined;
}
