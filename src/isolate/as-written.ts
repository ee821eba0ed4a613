/** `f<T>(x)` is also valid JavaScript, with another meaning. */
export const MAYBE_TYPE_ARGUMENTS = /[^=]>\(|[^=\s]>\s+\(/;
export const MAYBE_IMPORT = /\bimport\s*[(.]/;
/** A directive or an `import` expression, either of which has to be rewritten. */
export const MAYBE_REWRITTEN = new RegExp(`use strict|${MAYBE_IMPORT.source}`);
/** A Markdown fence is valid JavaScript too: three templates in a row. */
const NEEDS_PARSER = new RegExp(
  `${MAYBE_TYPE_ARGUMENTS.source}|${MAYBE_REWRITTEN.source}|\`\`\`\\w*\\s|\\$top`,
);
const BRACE_OR_RETURN = /[{}]|\breturn\b/g;

/**
 * The usual program, plain JavaScript with a `return`, runs without our parser. The engine's own parser
 * proves that it is one. If it is not, the body calls `$port` before it does anything.
 */
export function bodyAsWritten(code: string): string | undefined {
  const marked = NEEDS_PARSER.test(code) ? undefined : markReturn(code);
  return marked && `try{$top}catch{return $port()}$port=0;${marked}`;
}

/**
 * Puts `var $top` beside the likeliest `return`. It is hoisted to the top only if that is a real token
 * in the outermost function.
 */
export function markReturn(code: string): string | undefined {
  const at = outermostReturn(code);
  return at < 0 ? undefined : `${code.slice(0, at)}if(0)var $top;else ${code.slice(at)}`;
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
