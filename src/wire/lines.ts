/** What ends a line of JavaScript. */
export const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split(LINE_BREAK).length;
}

/** The file name that stack traces show for the model's code. */
export const PROGRAM_FILE = "program.js";

/** The program's frame in a stack trace of either engine: its line, then its column. */
export const PROGRAM_FRAME = new RegExp(`(?:@|\\(|at )${PROGRAM_FILE}:(\\d+):(\\d+)`);
