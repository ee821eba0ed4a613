import { LINE_BREAK } from "../../wire/lines";
import { stripTypes } from "./strip-types";

export interface Stripped {
  typeScript: string;
  /** What the transpiler made of it. */
  code: string;
  /** What ran: `code`, with a few edits that move no line. */
  body: string;
}

const WORD = /(?<![\p{ID_Continue}$])[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const STATEMENT_KEYWORD = /^(?:return|throw|const|let|var|if|for|while|switch)$/;
const MAX_PROBES = 8;

/**
 * The line of the TypeScript that a place in the body came from. The transpiler gives no source map, but
 * it is quick, so it is asked again: a word near the place is tagged with its line wherever it occurs,
 * and the output shows which occurrence landed there.
 */
export function sourceLine(
  { typeScript, code, body }: Stripped,
  { line, column }: { line: number; column: number },
): number | undefined {
  const sourceLines = typeScript.split(LINE_BREAK);
  const codeLines = code.split(LINE_BREAK);
  const above = codeLines.slice(0, line - 1).join("\n");
  const unedited = new Set(codeLines[line - 1]?.match(WORD));
  const words = [...(body.split(LINE_BREAK)[line - 1] ?? "").matchAll(WORD)].filter(([word]) =>
    unedited.has(word),
  );
  // The engine points into the word at fault, or just past it.
  const before = words.filter(({ index }) => index < column).reverse();
  const nearest = [...before.slice(0, MAX_PROBES / 2), ...words.slice(before.length)].slice(0, MAX_PROBES);

  for (const { 0: word, index } of nearest) {
    const pattern = taggedPattern(word);
    const count = (text: string): number => text.match(pattern)?.length ?? 0;
    const tagged = sourceLines.map((text, at) => text.replace(pattern, () => tag(word, at + 1)));
    const probe = stripTypes(tagged.join("\n"));
    // Tagging this word, `new` perhaps, changed the program.
    if (typeof probe !== "string" || count(probe) !== count(code)) continue;
    const ordinal = count(above) + words.filter((other) => other[0] === word && other.index < index).length;
    const [, inComment, found = inComment] = [...probe.matchAll(pattern)][ordinal] ?? [];
    if (found) return Number(found);
  }
  return undefined;
}

/** A keyword cannot be renamed, but the transpiler keeps this kind of comment before a statement. */
function tag(word: string, line: number): string {
  return STATEMENT_KEYWORD.test(word) ? `/*!${line}*/${word}` : `${word}$line${line}`;
}

/** Finds `word`, with or without a tag. */
function taggedPattern(word: string): RegExp {
  return new RegExp(
    `(?:/\\*!(\\d+)\\*/\\s*)?(?<![\\w$])${RegExp.escape(word)}(?:\\$line(\\d+))?(?![\\w$])`,
    "g",
  );
}
