import { PROGRAM_FRAME } from "../../wire/lines";
import { callOfWrapper, MAYBE_IMPORT } from "../as-written";
import { hasTopLevelReturn } from "../top-level-return";
import { codeInFences, codeInLooseFences } from "./fences";
import { compiles, type JavaScript, toJavaScript } from "./javascript";
import { ProgramError } from "./program-error";
import { type Stripped, sourceLine } from "./source-line";

export type Prepared = { body: string } | { error: { name: string; message: string; line?: number } };

const STATE_EXISTS =
  "`var state` hides the session's `state`, which always exists. Use it without declaring it.";

const withTree = () => require("./rewrite") as typeof import("./rewrite");

/** Set if the last program was TypeScript, whose lines move. An isolate has one program at a time. */
let stripped: Stripped | undefined;

/** Turns the model's text into the body of a function. None of the text is run. */
export default function prepare(text: string, checksState: boolean): Prepared {
  stripped = undefined;
  try {
    const { code, typeScript, defaultExport } = read(text);
    if (checksState && withTree().hidesState(code)) throw new ProgramError(STATE_EXISTS);
    const body = bodyWithoutTree(code, defaultExport) ?? withTree().rewrite(code, defaultExport);
    if (typeScript !== undefined) stripped = { typeScript, code, body };
    return { body };
  } catch (error) {
    // Anything else is a stack overflow, on a program nested thousands deep.
    const line = error instanceof ProgramError ? error.line : undefined;
    const { message } = error as Error;
    return { error: { name: "SyntaxError", message, ...(line !== undefined && { line }) } };
  }
}

/** Spares most programs a syntax tree, which costs ten times all the rest. */
function bodyWithoutTree(code: string, defaultExport: string | undefined): string | undefined {
  if (MAYBE_IMPORT.test(code)) return undefined;
  const call = defaultExport === undefined ? callOfWrapper(code) : undefined;
  if (call !== undefined && compiles(call)) return call;
  return hasTopLevelReturn(code) ? code : undefined;
}

function read(text: string): JavaScript {
  const parse = (code: string): JavaScript => toJavaScript(code.replace(/^(\s*)#!/, "$1//"));
  try {
    return parse(codeInFences(text));
  } catch (error) {
    const code = codeInLooseFences(text);
    if (code === undefined) throw error;
    return parse(code);
  }
}

/** Makes the report of a failure in the last prepared program point at the model's own line. */
prepare.relocate = (report: string, isSyntaxError: boolean): string => {
  if (!stripped) return report;
  const start = report.lastIndexOf("\n") + 1;
  const [head, where] = [report.slice(0, start), report.slice(start)];
  const frame = PROGRAM_FRAME.exec(where);
  if (frame) {
    // The other frames stay: the host tells a refused allocation by them. It shows no line 0.
    const line = sourceLine(stripped, { line: Number(frame[1]), column: Number(frame[2]) }) ?? 0;
    return head + where.replace(PROGRAM_FRAME, (text) => text.replace(/:\d+/, `:${line}`));
  }
  if (!isSyntaxError) return report;
  // The transpiler lets some syntax errors through, such as a bad regular expression.
  const place = withTree().placeOfSyntaxError(stripped.body);
  return head + ((place && sourceLine(stripped, place)) ?? '""');
};
