import { hasTopLevelReturn } from "./top-level-return";

/** `f<T>(x)` is also valid JavaScript, with another meaning. */
export const MAYBE_TYPE_ARGUMENTS = /[^=]>\(|[^=\s]>\s+\(/;
export const MAYBE_IMPORT = /\bimport\s*[(.]/;
/** A Markdown fence is valid JavaScript too: three templates in a row. */
const NEEDS_PARSER = new RegExp(`${MAYBE_TYPE_ARGUMENTS.source}|${MAYBE_IMPORT.source}|\`\`\`\\w*\\s`);

/** A whole program that is `async () => { … }` or `async function main() { … }`, or that and its call. */
const WRAPPER = /^\s*(?:(\()?async ?\(\) ?=>|async function (main)\(\)) ?\{/;
const CALL_OF_MAIN = /(?<=\});?\s*(?:await )?main\(\)$/;

/**
 * The function body for a usual program: plain JavaScript with a `return`, or in one wrapper. It runs without our
 * parser if the engine compiles it.
 */
export function bodyAsWritten(code: string): string | undefined {
  if (NEEDS_PARSER.test(code)) return undefined;
  return hasTopLevelReturn(code) ? code : callOfWrapper(code);
}

/** The body that calls a program which looks like one wrapper. It is one only if that body compiles. */
export function callOfWrapper(code: string): string | undefined {
  const wrapper = WRAPPER.exec(code);
  if (!wrapper) return undefined;
  const whole = code.trimEnd().replace(/;$/, "");
  const expression = wrapper[2] ? whole.replace(CALL_OF_MAIN, "") : whole;
  if (wrapper[1]) return expression.endsWith("})()") ? `return(${expression}\n)` : undefined;
  return expression.endsWith("}") ? `return(${expression}\n)()` : undefined;
}
