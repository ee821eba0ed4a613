/** In a `Failed` message, the start of its stack trace and the first frame there. */
const FIRST_FRAME = /\n"([\w$]+)@[^\\\n]*\\n(?=[^\n]*$)/;

/** The system's engine starts the trace of a subclass's error in its constructors, and not at the `throw`. */
export function withoutConstructors(report: string, code: string): string {
  let rest = report;
  for (let frame = FIRST_FRAME.exec(rest); frame; frame = FIRST_FRAME.exec(rest)) {
    const name = RegExp.escape(frame[1] as string);
    if (!new RegExp(`\\bclass\\s+${name}\\s+extends\\s+[\\w$]*Error\\b`).test(code)) break;
    rest = rest.replace(FIRST_FRAME, '\n"');
  }
  return rest;
}
