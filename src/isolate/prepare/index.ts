import { MAYBE_REWRITTEN, markReturn } from "../as-written";
import { codeInFences } from "./fences";
import { compileError, toJavaScript } from "./javascript";
import { ProgramError } from "./program-error";
import { type Stripped, withSourceLine } from "./source-line";

export type Prepared = { body: string } | { error: { name: string; message: string; line?: number } };

/** Set if the last program was TypeScript, whose lines move. An isolate has one program at a time. */
let stripped: Stripped | undefined;

/** Turns the model's text into the body of a sloppy async function. None of the text is run. */
export default function prepare(text: string): Prepared {
  stripped = undefined;
  try {
    const { code, typeScript, defaultExport } = toJavaScript(codeInFences(text).replace(/^(\s*)#!/, "$1//"));
    const body =
      !MAYBE_REWRITTEN.test(code) && provenToReturn(code)
        ? code
        : (require("./rewrite") as typeof import("./rewrite")).rewrite(code, defaultExport);
    if (typeScript !== undefined) stripped = { typeScript, code, body };
    return { body };
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error;
    return { error: { name: "SyntaxError", message: error.message, line: error.line } };
  }
}

/** Makes the report of a failure in the last prepared program point at the model's own line. */
prepare.relocate = (report: string): string => (stripped ? withSourceLine(report, stripped) : report);

/** Spares most programs a syntax tree, which costs ten times all the rest. */
function provenToReturn(code: string): boolean {
  const marked = markReturn(code);
  return marked !== undefined && compileError(`let $top;${marked}`)?.includes("$top") === true;
}
