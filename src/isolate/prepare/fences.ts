import { lineAt } from "../../wire/lines";
import { PROGRAM_TAG, readFenceLine } from "./fence-line";
import { lineBreaksOf, ProgramError } from "./program-error";
import { stripTypes } from "./strip-types";

/** Backticks later on the line make it inline code, unless they are a template in code that follows a tag. */
const FENCE =
  /[^\S\r\n\u2028\u2029]*(`{3,}|~{3,})(?![`~])(?:(?![^`\r\n]*`)|(?=(?:js|ts|javascript|typescript)[ \t](?!.*```)))(.*)/im;
const OPENING = new RegExp(`^${FENCE.source}`, "im");
const LOOSE_OPENING = new RegExp(`(?:^|(?<=:)|(?=\`{3,}\\w+[ \\t]*$))${FENCE.source}`, "im");
const SIGN_OF_CODE = /[=;{]|[\w$]\(|^\s*(?:[`/]|(?:return|throw|await|export)\b)/m;
const ON_ONE_LINE = /^(\s*)```(?:(?:js|ts|javascript|typescript)[ \t])?(.+)```\s*$/i;

interface Block {
  tag: string;
  start: number;
  end: number;
}

/** Of Markdown, the code in its fences, each line where it was. Any other text comes back as it is. */
export function codeInFences(text: string): string {
  const first = OPENING.exec(text);
  if (!first) return text.replace(ON_ONE_LINE, "$1$2");
  const isData = endsInsideLiteral(text.slice(0, first.index));
  const blocks = isData ? [] : blocksOf(text, false);
  const programs = programsIn(blocks);
  // A block whose fence shares a line with prose must not be left out.
  const loose = programsIn(programs.length > 0 ? blocksOf(text, true) : looseBlocksOf(text));
  const ends = new Map(loose.map(({ start, end }) => [start, end]));
  if (loose.length > programs.length && programs.every(({ start, end }) => ends.get(start) === end))
    return codeOf(text, loose) as string;

  // With no block, there is only a closing fence, after the code.
  return isData ? text : (codeOf(text, blocks) ?? text.slice(0, first.index));
}

/** For a text that does not parse. */
export function codeInLooseFences(text: string): string | undefined {
  return codeOf(text, looseBlocksOf(text));
}

/** Prose may touch these fences, and may seem to open a literal. */
function looseBlocksOf(text: string): Block[] {
  const first = LOOSE_OPENING.exec(text);
  // In a program, even a broken one, a fence is data.
  return first && !SIGN_OF_CODE.test(text.slice(0, first.index)) ? blocksOf(text, true) : [];
}

function programsIn(blocks: Block[]): Block[] {
  return blocks.filter(({ tag }) => PROGRAM_TAG.test(tag));
}

function codeOf(text: string, blocks: Block[]): string | undefined {
  if (!blocks[0]) return undefined;
  // Beside a tagged block, an untagged one is sample output.
  const tagged = programsIn(blocks);
  const chosen = tagged.length > 0 ? tagged : blocks.filter(({ tag }) => tag === "");
  if (chosen.length === 0) {
    const message = `Only JavaScript and TypeScript run here, not ${blocks[0].tag}.`;
    throw new ProgramError(message, lineAt(text, blocks[0].start));
  }

  let code = "";
  let done = 0;
  for (const { start, end } of chosen) {
    code += lineBreaksOf(text.slice(done, start)) + (done > 0 ? ";" : "") + text.slice(start, end);
    done = end;
  }
  return code;
}

/** A fence in a program's own template or comment is data, and what it holds must not run. */
function endsInsideLiteral(before: string): boolean {
  if (!/`|\/\*/.test(before)) return false;
  if (before.replace(/\\.|[^`]/gs, "").length % 2 === 1) return true;
  const fault = stripTypes(before);
  if (typeof fault === "string") return false;
  return (
    fault.message.includes('"*/"') ||
    (fault.message.startsWith("Unterminated") && !/["']/.test(before[fault.at ?? 0] ?? ""))
  );
}

function blocksOf(text: string, loose: boolean): Block[] {
  const blocks: Block[] = [];
  const opening = new RegExp(loose ? LOOSE_OPENING : OPENING, "gim");
  // A lone word after a fence is a tag, so that fence closes nothing.
  const notAfterClosing = loose ? "[`~]|\\w+$" : "\\S";
  const afterCode = loose ? "[ \\t]*$" : "\\s*(?![^])";
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, fence = "", line = ""] = match;
    const { tag, code } = readFenceLine(line);
    const start = opening.lastIndex - code.length;
    // At the start of a line, or right after the last line of code.
    const closing = new RegExp(
      `^[ \\t]*${fence}+(?!${notAfterClosing})|(?<![\`~\\\\])${fence}${afterCode}`,
      "gm",
    );
    closing.lastIndex = opening.lastIndex;
    const end = closing.exec(text)?.index;
    // Neither empty nor quoted.
    if (/^\s*[^\s>]/.test(text.slice(start, end))) blocks.push({ tag, start, end: end ?? text.length });
    if (end === undefined) break;
    opening.lastIndex = closing.lastIndex;
  }
  return blocks;
}
