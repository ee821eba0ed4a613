import { PROGRAM_FILE } from "../../wire/messages";
import { LINE_BREAK } from "./program-error";
import { stripTypes } from "./strip-types";

export interface Stripped {
  typeScript: string;
  /** What the transpiler made of it. */
  code: string;
  /** What ran: `code`, with a few edits that move no line. */
  body: string;
}

/** In the last line of a failure's report: the top frame of a stack, or the line of a syntax error. */
const PLACE = new RegExp(`^(\\d+)$|(?:@|\\(|at )${PROGRAM_FILE}:(\\d+)(?::(\\d+))?`);
const WORD = /(?<![\p{ID_Continue}$])[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const MAX_PROBES = 8;

/** Replaces the place in a failure's report with the line of the TypeScript, or with none. */
export function withSourceLine(report: string, stripped: Stripped): string {
  const start = report.lastIndexOf("\n") + 1;
  const place = PLACE.exec(report.slice(start));
  if (!place) return report;
  const line = sourceLine(stripped, Number(place[1] ?? place[2]), Number(place[3] ?? 0));
  return report.slice(0, start) + (line ?? '""');
}

/**
 * The transpiler gives no source map, but it is quick, so it is asked again: a word near the fault gets
 * its line number as a suffix wherever it occurs, and the output shows which occurrence landed there.
 */
function sourceLine({ typeScript, code, body }: Stripped, line: number, column: number): number | undefined {
  const sourceLines = typeScript.split(LINE_BREAK);
  const above = code.split(LINE_BREAK, line - 1).join("\n");
  const words = [...(body.split(LINE_BREAK, line)[line - 1] ?? "").matchAll(WORD)];
  // The engine points into the word at fault, or just past it.
  const before = words.filter(({ index }) => index < column).reverse();
  const nearest = [...before.slice(0, MAX_PROBES / 2), ...words.slice(before.length)];

  for (const { 0: word, index } of nearest.slice(0, MAX_PROBES)) {
    const pattern = new RegExp(`(?<![\\w$])${RegExp.escape(word)}(?:\\$line(\\d+))?(?![\\w$])`, "g");
    const count = (text: string): number => text.match(pattern)?.length ?? 0;
    const probe = stripTypes(
      sourceLines.map((text, at) => text.replace(pattern, () => `${word}$line${at + 1}`)).join("\n"),
    );
    // A keyword cannot be renamed.
    if (typeof probe !== "string" || count(probe) !== count(code)) continue;
    const ordinal = count(above) + words.filter((other) => other[0] === word && other.index < index).length;
    const found = [...probe.matchAll(pattern)][ordinal]?.[1];
    if (found) return Number(found);
  }
  return undefined;
}
