/** In a `Failed` message, the start of its stack trace and the first frame there. */
const FIRST_FRAME = /\n"([\w$]+)@[^\\\n]*\\n(?=[^\n]*$)/;

/** The system's engine starts the trace of a subclass's error in its constructors, and not at the `throw`. */
export function withoutConstructors(report: string, code: string): string {
  // One of these is the constructor's own fault, unless the program's class is one.
  const fault = /^"((?:Type|Reference|Range|Syntax)Error)"/.exec(report)?.[1];
  if (fault && !code.includes(`extends ${fault}`)) return report;
  let rest = report;
  for (let frame = FIRST_FRAME.exec(rest); frame; frame = FIRST_FRAME.exec(rest)) {
    const name = RegExp.escape(frame[1] as string);
    if (!new RegExp(`\\bclass\\s+${name}\\s+extends\\s+[\\w$]*Error\\b`).test(code)) break;
    rest = rest.replace(FIRST_FRAME, '\n"');
  }
  return rest;
}
