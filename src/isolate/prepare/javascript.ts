import { lineAt } from "../../wire/lines";
import { MAYBE_TYPE_ARGUMENTS } from "../as-written";
import { type Repair, withoutModuleSyntax } from "./module-syntax";
import { ProgramError } from "./program-error";
import { type Fault, stripTypes } from "./strip-types";

export interface JavaScript {
  /** A function body. */
  code: string;
  /** The text that `code` was transpiled from. Missing if `code` still has the model's lines. */
  typeScript?: string;
  defaultExport: string | undefined;
}

/** Each costs another parse. */
const MAX_MODULE_STATEMENTS = 200;
const MAX_GUESSES = 4;
/** An object literal or a nameless function where a statement begins. */
const BARE_VALUE = /(?:^|;) ?(?=\{|(?:async\s+)?function\s*\()/gm;
const UNMATCHED = "Unmatched `}`: there is no `{` left for it to close.";
const UNBALANCED = "Unexpected end of the program: its brackets do not match, or it was cut short.";

export function toJavaScript(text: string): JavaScript {
  let source = text;
  let defaultExport: string | undefined;
  for (let repairs = 0; repairs <= MAX_MODULE_STATEMENTS; repairs++) {
    const read = readBody(source);
    if ("code" in read) return { ...read, defaultExport };
    const repair: Repair | undefined =
      read.at === undefined ? undefined : withoutModuleSyntax(source, read.at);
    if (!repair) return { ...readBareValue(source, read), defaultExport };
    source = repair.source;
    defaultExport = repair.defaultExport ?? defaultExport;
  }
  throw new ProgramError(
    `There are over ${MAX_MODULE_STATEMENTS} imports and exports. None is needed: leave them out.`,
  );
}

/** Whether the engine takes this as a function body. It is compiled, and never called. */
export function compiles(body: string): boolean {
  try {
    Function(`(async function(){${body}\n})`);
    return true;
  } catch {
    return false;
  }
}

type Body = Omit<JavaScript, "defaultExport">;

function readBody(source: string): Body | Fault {
  const ambiguous = MAYBE_TYPE_ARGUMENTS.test(source);
  if (!ambiguous && compiles(source)) return { code: source };
  const code = stripTypes(source);
  if (typeof code === "string") return { code, typeScript: source };
  return ambiguous && compiles(source) ? { code: source } : code;
}

/** A program may end in `{ a: 1, b: 2 }` or `async function () {}`, which parse only in parentheses. */
function readBareValue(source: string, fault: Fault): Body {
  const whole = source.trimEnd().replace(/;$/, "");
  const starts = [...whole.matchAll(BARE_VALUE)].map((match) => match.index + match[0].length);
  const likely = starts.filter((start) => start <= (fault.at ?? -1)).slice(-MAX_GUESSES);
  for (const start of likely.reverse()) {
    const read = readBody(`${whole.slice(0, start)};(${whole.slice(start)}\n)`);
    if ("code" in read) return read;
  }
  const { message, at } = fault;
  if (at === undefined) throw new ProgramError(`${message}.`);
  const brace = unmatchedBrace(source.slice(0, at));
  if (brace !== undefined) throw new ProgramError(UNMATCHED, lineAt(source, brace));
  const cutShort = at >= source.length && !message.includes('"*/"');
  throw new ProgramError(cutShort ? UNBALANCED : `${message}.`, lineAt(source, Math.min(at, whole.length)));
}

/** The transpiler takes such a brace for the end of our wrapper, and stops only at a later token. */
function unmatchedBrace(beforeFault: string): number | undefined {
  const parsesUpTo = (end: number): boolean => typeof stripTypes(beforeFault.slice(0, end)) === "string";
  const braces = [...beforeFault.matchAll(/\}/g)].slice(-MAX_GUESSES);
  return braces.find(({ index }) => parsesUpTo(index) && !parsesUpTo(index + 1))?.index;
}
