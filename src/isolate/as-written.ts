/** Text whose meaning the engine alone cannot settle: a directive, `import()`, or perhaps type arguments. */
const NEEDS_PARSER = /use strict|\bimport\s*[(.]|[^=\s]>\s*\(/;
const BRACE_OR_RETURN = /[{}]|\breturn\b/g;

/**
 * The usual program, plain JavaScript with a `return`, runs without our parser. The engine's own parser
 * proves that it is one: a `var` is put beside the likeliest `return`, and is hoisted to the top only if
 * that is a real token in the outermost function. If not, the body calls `$port` before it does anything.
 */
export function bodyAsWritten(code: string): string | undefined {
  if (NEEDS_PARSER.test(code)) return undefined;
  const at = outermostReturn(code);
  if (at < 0) return undefined;
  return `try{$top}catch{return $port()}$port=0;${code.slice(0, at)}if(0)var $top;else ${code.slice(at)}`;
}

/** Only a guess, as it also counts braces in strings. A wrong one costs a visit to the parser. */
function outermostReturn(code: string): number {
  let depth = 0;
  let best = -1;
  let bestDepth = Number.POSITIVE_INFINITY;
  while (BRACE_OR_RETURN.test(code)) {
    const end = BRACE_OR_RETURN.lastIndex;
    const last = code[end - 1];
    if (last === "{") depth++;
    else if (last === "}") depth--;
    else if (depth <= bestDepth) {
      best = end - "return".length;
      bestDepth = depth;
    }
  }
  return best;
}
