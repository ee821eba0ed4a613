import type { RunError } from "../types";

// This runs on the host, so the patterns below see a bounded amount of text.
const MAX_LINES = 500;
const MAX_LINE_CHARS = 300;
const MAX_OTHERS = 3;

const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*|^\s*\/?\*.*/g;
const WORD = /(?<![\w$])(?<![^.]\.)[\w$]+/g;
const DECLARATION = /\b(const|let|class)\s+([{[][^=]*|[\w$]+)/g;
const ASSIGNED =
  /(?<![\w$.])([\w$]+)\s*(?:(?:\*\*|&&|\|\||\?\?|[-+*/%|&^])?=(?![=>])|\+\+|--)|(?:\+\+|--)([\w$]+)(?![\w$.[])/g;
const DESTRUCTURES = /\}\s*(?:=(?![=>])|of\b|\)\s*=>)|\]\s*(?:=(?![=>])|of\b)|\bfunction\b[^(]*\([^)]*\{/;
const ITERATES_VARIABLE = /\bof\s+[\w$]+\s*\)|\b(?:const|let|var)\s*\[[^=]*=\s*[\w$]+\s*(?:;|$)/;
const CALLS = /(?<![\w$])(?!(?:if|for|while|switch|catch)\()[\w$]+\(/;
const DEFINES_FUNCTION = /=>|\bfunction\b/;

/** Calling null has another wording, so the call that this quotes is only the last position on record. */
const BLAMES_CALL = /^(null|undefined) is not an object \(evaluating '.*\)'\)$/s;

type Test = (line: string, index: number) => boolean;

interface Unplaced {
  wording: RegExp;
  /** Makes the test of whether a line can raise the error. */
  sites(lines: readonly string[]): Test;
  /** Set if the wording is also that of errors whose line is right. */
  shared?: true;
  /** Set if a site is a fault wherever it is, as in the head of a loop, which runs after the body. */
  anywhere?: true;
}

const matching = (pattern: RegExp) => (): Test => (line) => pattern.test(line);

/** The errors for which an engine records no position, and reports the last one that it did record. */
const UNPLACED: readonly Unplaced[] = [
  { wording: /^Right side of assignment cannot be destructured$/, sites: matching(DESTRUCTURES) },
  { wording: /^Spread syntax requires/, sites: matching(/\.\.\./) },
  { wording: /^Attempted to assign to readonly property\.$/, sites: assignsConstant, anywhere: true },
  { wording: /^Cannot access uninitialized variable\.$/, sites: usesTooSoon },
  { wording: BLAMES_CALL, sites: matching(ITERATES_VARIABLE) },
  { wording: /^(?:null|undefined) is not an object \(/, sites: matching(ITERATES_VARIABLE), shared: true },
  {
    wording: /^(?:Cannot convert a symbol to a string|No default value)$/,
    sites: matching(/\$\{/),
    shared: true,
  },
];

/** Moves an error to the first line that can have raised it. `others` are further lines that can have. */
export function locate(error: RunError, program: readonly string[]): { error: RunError; others: number[] } {
  const fault = error.kind === "thrown" && UNPLACED.find(({ wording }) => wording.test(error.message));
  if (!fault || !/^(?:Type|Reference)Error$/.test(error.name)) return { error, others: [] };

  const skipped = Math.max((error.line ?? 0) - MAX_LINES / 2, 0);
  const lines = program
    .slice(skipped, skipped + MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_CHARS).replace(STRING_OR_COMMENT, "").trimEnd());
  const canRaise = fault.sites(lines);
  const sites = lines.flatMap((line, index) => (canRaise(line, index) ? [index] : []));

  let likely = sites;
  if (error.line !== undefined) {
    const reported = error.line - 1 - skipped;
    const [from, to] = reachOf(lines, reported);
    const near = sites.filter((index) => from <= index && index <= to);
    if (fault.shared) likely = [reported, ...near.filter((index) => index > reported)];
    else if (near.length > 0 || !fault.anywhere) likely = near;
  }
  const [line, ...others] = likely.slice(0, 1 + MAX_OTHERS).map((index) => skipped + index + 1);
  if (line === undefined) return { error, others };
  return {
    error: { ...error, line, message: error.message.replace(BLAMES_CALL, "$1 is not iterable") },
    others,
  };
}

/** The fault lies between the reported position and the next that the engine records, such as a call's. */
function reachOf(lines: readonly string[], reported: number): [from: number, to: number] {
  const indentOf = (line = ""): number => line.search(/\S/);
  const indent = indentOf(lines[reported]);
  // A line that is indented further may be in another function, which has its own positions.
  const next = lines.findIndex(
    (line, index) =>
      index > reported && indentOf(line) <= indent && CALLS.test(line) && !DEFINES_FUNCTION.test(line),
  );
  return [lines[reported - 1]?.endsWith("=") ? reported - 1 : reported, next < 0 ? lines.length : next];
}

function assignsConstant(lines: readonly string[]): Test {
  const constants = new Set(lines.flatMap((line) => declaredIn(line, "const")));
  const variables = new Set(lines.flatMap((line) => declaredIn(line, "let")));
  return (line) =>
    [...line.replace(DECLARATION, ";").matchAll(ASSIGNED)].some(
      ([, before, name = before ?? ""]) => constants.has(name) && !variables.has(name),
    );
}

function usesTooSoon(lines: readonly string[]): Test {
  const declaredAt = new Map(lines.flatMap((line, index) => declaredIn(line).map((name) => [name, index])));
  return (line, index) =>
    (line.replace(DECLARATION, ";").match(WORD) ?? []).some((name) => (declaredAt.get(name) ?? -1) >= index);
}

function declaredIn(line: string, kind?: string): string[] {
  return [...line.matchAll(DECLARATION)].flatMap(([, keyword, names = ""]) =>
    keyword === (kind ?? keyword) ? (names.match(WORD) ?? []) : [],
  );
}
