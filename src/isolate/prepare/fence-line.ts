export const PROGRAM_TAG = /^(?:[cm]?[jt]sx?|javascript|typescript|ecmascript|node(?:js)?|bun|deno)$/i;

const TAG = /^[ \t]*([\w+#-]*)/;

/** Parsing cannot tell code from an info string: `title="a.ts"`, `{1,3}` and `async` are all valid JavaScript. */
const STARTS_OF_CODE = [
  /^(?:return(?:[\s;]|$)|["']use strict|\/\*)/,
  /^(?:const|let|var)\s+(?:[{[]|[\w$]+\s*(?:[=:;,]|$))/,
  /^(?:class|interface|enum|type)\s+[\w$]+\s*(?:[{<=]|extends\b)/,
  /^(?:\(\s*)?(?:async\s+)?function\b[\s\w$*]*[(<]/,
  /^(?:\(\s*)?(?:async\s*)?\([^()]*\)\s*=>/,
  /^(?:(?:if|for|for await|while|switch)\s*\(.*[{;=]|(?:try|do)\s*\{|import\s.*\bfrom\s*["'])/,
  /^(?:(?:await|void|throw|new)\s+)*[\w$.]+\(/,
  /^[\w$]+(?:\.[\w$]+\s*=|\s=\s(?:\d|await\b))/,
];

/** Of what follows an opening fence on its line: the language, and the code that ends it, if any. */
export function readFenceLine(line: string): { tag: string; code: string } {
  const [head = "", tag = ""] = TAG.exec(line) ?? [];
  const rest = line.slice(head.length);
  if (PROGRAM_TAG.test(tag)) return { tag, code: /^\s/.test(rest) && isCode(rest) ? rest : "" };
  // In `const n = 1` and `save()`, the first word names no language.
  return isCode(line) ? { tag: "", code: line } : { tag, code: "" };
}

function isCode(text: string): boolean {
  const statement = text.trim().replace(/^export\s+(?:default\s+)?/, "");
  return STARTS_OF_CODE.some((start) => start.test(statement));
}
