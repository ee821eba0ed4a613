import type { RunError } from "../types";

const ROOT = /^[\w$]+/;
const CALLEE = /^[\p{ID_Continue}$.]+(?=\()/u;
/** How one JavaScriptCore puts it when `for…of` or a spread meets a value that is not iterable. */
const NOT_ITERABLE =
  /^undefined is not a function \(near '|^\S+ of .* is not a function\. |^Spread syntax requires/;

/** Advice on the common slips that the engine describes badly. `piece` is the code that its message quotes. */
export function adviseOnSlip(
  { kind, name, message }: RunError,
  piece: string | undefined,
  code: string,
  callees: readonly string[],
): string | undefined {
  if (kind !== "thrown" || name !== "TypeError") return undefined;
  if (message === "Attempted to assign to readonly property.") {
    return "If it is a variable, on this line or just below, declare it with `let`, not `const`.";
  }
  if (NOT_ITERABLE.test(message))
    return "The value is not iterable: it may be an object that holds the array, or a promise.";
  const callee = piece && unawaitedCallee(piece, code);
  return callee && callees.includes(callee)
    ? `${callee} returns a promise: read from \`(await ${callee}(…))\`.`
    : undefined;
}

/** What `piece` reads from, if that is a call, directly as in `await list().items` or through a variable. */
function unawaitedCallee(piece: string, code: string): string | undefined {
  const root = ROOT.exec(piece)?.[0];
  if (!root) return undefined;
  const declaration = new RegExp(`\\b(?:const|let|var)\\s+${RegExp.escape(root)}\\s*=\\s*`).exec(code);
  return CALLEE.exec(declaration ? code.slice(declaration.index + declaration[0].length) : piece)?.[0];
}
