import { lineAt } from "../../wire/lines";
import { lineBreaksOf, ProgramError } from "./program-error";
import { stripTypes } from "./strip-types";

const OPENING = /^[^\S\r\n\u2028\u2029]*(`{3,}|~{3,})(?![`~])(?![^`\r\n]*`)[ \t]*([\w+#-]*).*/m;
const ON_ONE_LINE = /^(\s*)```(?:(?:js|ts|javascript|typescript)[ \t])?(.+)```\s*$/i;
const PROGRAM_TAG = /^(?:[cm]?[jt]sx?|javascript|typescript|ecmascript|node(?:js)?|bun|deno)$/i;

interface Block {
  tag: string;
  start: number;
  end: number;
}

/** Of Markdown, the code in its fences, each line where it was. Any other text comes back as it is. */
export function codeInFences(text: string): string {
  const first = OPENING.exec(text);
  if (!first) return text.replace(ON_ONE_LINE, "$1$2");
  if (endsInsideLiteral(text.slice(0, first.index))) return text;

  const blocks = blocksOf(text);
  // Only a closing fence, after the code.
  if (!blocks[0]) return text.slice(0, first.index);
  // Beside a tagged block, an untagged one is sample output.
  const tagged = blocks.filter(({ tag }) => PROGRAM_TAG.test(tag));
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

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  const opening = new RegExp(OPENING, "gm");
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, fence = "", tag = ""] = match;
    const start = opening.lastIndex;
    // At the start of a line, or right after the last line of code.
    const closing = new RegExp(`^[ \\t]*${fence}+(?!\\S)|(?<![\`~\\\\])${fence}\\s*(?![^])`, "gm");
    closing.lastIndex = start;
    const end = closing.exec(text)?.index;
    if (/\S/.test(text.slice(start, end))) blocks.push({ tag, start, end: end ?? text.length });
    if (end === undefined) break;
    opening.lastIndex = closing.lastIndex;
  }
  return blocks;
}
