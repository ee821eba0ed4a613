export const PROGRAM_TAG = /^(?:[cm]?[jt]sx?|javascript|typescript|ecmascript|node(?:js)?|bun|deno)$/i;

const TAG = /^[ \t]*([\w+#-]*)/;
const STARTS_STATEMENT =
  /^\s*(?:(?:return|const|let|var|await|async|function|class|throw|if|for|while|do|try|switch|import|export|type|interface|enum|declare)(?![\w=.-])|["']use strict)/;
/** The parts of an info string that may hold punctuation: `"a b"`, `{1,3}`, `[a.ts]`, a final `(remark)`. */
const ATTRIBUTE = /"[^"]*"|'[^']*'|\{[^{}();]*\}|\[[^[\]();]*\]|(?<=\s)\([\w .,-]*\)\s*$/g;
/** An info string has `=` only in `key=value`. */
const ONLY_IN_CODE = /[(;{[`]|\/\*|=>|\+\+|\s[-+*/|&?]*=|\.\w+=/;

/** Of what follows an opening fence on its line: the language, and the code that ends it, if any. */
export function readFenceLine(line: string): { tag: string; code: string } {
  const [head = "", tag = ""] = TAG.exec(line) ?? [];
  const rest = line.slice(head.length);
  if (PROGRAM_TAG.test(tag)) return { tag, code: isCode(rest) ? rest : "" };
  // In `const n = 1` and `save()`, the first word names no language.
  const untagged = tag === "" || /^[(.]/.test(rest) || STARTS_STATEMENT.test(line);
  return untagged && isCode(line) ? { tag: "", code: line } : { tag, code: "" };
}

/** Parsing cannot tell: `title="a.ts"`, `{1,3}` and `showLineNumbers` are all valid JavaScript. */
function isCode(text: string): boolean {
  return STARTS_STATEMENT.test(text) || ONLY_IN_CODE.test(text.replace(ATTRIBUTE, "_"));
}
