/** Punctuation that other dialects let one escape, and the `u` flag does not. */
const NEEDLESS_ESCAPE = /\\([ !"#%&',:;<=>@_`~])|\\./gs;
/** The escapes that mean the same with and without the `u` flag. */
const COMMON_ESCAPE = /\\(?:[\W_\dbBdDsSwWfnrtv]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[A-Z]|k<)/g;
/** A literal such as `/^a$/i`, whose anchors could never match. */
const DELIMITED = /^\/(\^.*|.*[^\\]\$)\/[a-z]*$/s;
/** The `]` is optional, or each `[` of an unclosed class would start a scan of its own. */
const CLASS = /\[[^\]]*\]?/g;
/** A class that other dialects close at a later `]`: it starts with one, or holds another class. */
const GOES_ON_ELSEWHERE = /^\[\^?\]|.\[.../s;
const ESCAPE_OR_CLASS = /\\.|\[(?:\\.|[^\\\]])*\]/gs;
const WORD_CHARACTERS = "\\p{L}\\p{M}\\p{N}_";

/** Nothing for a pattern that JavaScript cannot read, or would read with another meaning. */
export function regExpOf(source: unknown, flags?: unknown): RegExp | undefined {
  if (source instanceof RegExp) return regExpOf(source.source, source.flags);
  if (typeof source !== "string") return undefined;
  if (typeof flags === "string") return compiled(source, flags.replace(/[gy]/g, ""));
  if (DELIMITED.test(source)) return undefined;
  const strict = source.replace(NEEDLESS_ESCAPE, (whole, mark?: string) => mark ?? whole);
  // Many patterns in use, such as `[\w-.]`, are only legal without the `u` flag that the standard asks for.
  return compiled(strict, "u") ?? (isForeign(source) ? undefined : compiled(source, ""));
}

/** In Python, Rust and .NET, `\w` takes the letters of any script. The result matches what either reading does. */
export function withWideWords(pattern: RegExp): RegExp {
  if (!pattern.source.includes("\\w")) return pattern;
  const inClass = (part: string): string =>
    part.startsWith("\\w") ? WORD_CHARACTERS + part.slice(2).replace("-", "\\-") : part;
  const source = pattern.source.replace(ESCAPE_OR_CLASS, (part) =>
    part === "\\w" ? `[${WORD_CHARACTERS}]` : part.replace(/\\w-?|\\./gs, inClass),
  );
  // Where there is no such reading, text beyond ASCII is left to the server.
  const wide = (/\\b/i.test(source) ? undefined : regExpOf(source)) ?? /\P{ASCII}/u;
  // A copy, so that signatures and errors still show the server's own spelling.
  return Object.assign(new RegExp(pattern), {
    test: (text: string) => pattern.test(text) || wide.test(text),
  });
}

/** Without the `u` flag, `\A`, `\p{Alnum}`, `[[:alnum:]]` and `{,3}` all compile, as plain characters. */
function isForeign(source: string): boolean {
  const rest = source.replace(COMMON_ESCAPE, "_");
  const outside = rest.replace(CLASS, "_");
  if (rest.includes("\\") || /\{,\d/.test(outside)) return true;
  return outside.includes("]") && (rest.match(CLASS) ?? []).some((text) => GOES_ON_ELSEWHERE.test(text));
}

function compiled(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
