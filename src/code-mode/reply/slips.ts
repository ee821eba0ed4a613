import { resultRootOf } from "../../run/result";
import type { RunError } from "../types";

const MAX_CALL_CHARS = 2000;
const ROOT = /^[\w$]+/;
const CALLEE = /^[\p{ID_Continue}$.]+(?=\()/u;
/** `await list().items`, up to the call. */
const AWAITED_TOO_LATE =
  /^await\s+(?=[\p{ID_Continue}$.]+\((?:[^()]|\([^()]*\))*\)\??\.(?!(?:then|catch|finally)\b))/u;
/** `return page.items`, or `return list().items`. */
const RETURNED_MEMBER =
  /^return\s+(?:await\s+)?([\p{ID_Continue}$.]+(?:\((?:[^()]|\([^()]*\))*\))?\??\.[\p{ID_Continue}$]+)\s*(?:[;}`]|$)/u;
const USED_NAME = /(?<![\p{ID_Continue}$.])[\p{ID_Continue}$]+(?=[(.[<])/gu;

// Each in the wordings of both backends.
const NOT_ITERABLE =
  /^undefined is not a function \(near '|^\S+ of .* is not a function\. |^Spread syntax requires|^\S+ is not iterable$|^iterable should have/;
const USED_TOO_SOON = /^Cannot access (?:uninitialized variable|'.*' before initialization)/;
/** The engine quotes the callee as written, here with the line break that should have ended a statement. */
const CALL_ACROSS_LINES = /\n\s* is not a function\. \(In '/;

const PYTHON = /^\s*(?:# |(?:async )?def |(?:for|while|if|elif|with) [^(].*:\s*$|(?:try|except\b.*):\s*$)/;

/** A failure, and the text round it. */
export interface Scene {
  error: RunError;
  code: string;
  /** The failing line, or "" if it is not known. */
  line: string;
  /** The code that the engine's message quotes. */
  piece: string | undefined;
  callees: readonly string[];
}

/** Advice on the common slips that the engine describes badly. */
export function adviseOnSlip(scene: Scene): string | undefined {
  const { kind, name, message } = scene.error;
  if (kind === "syntax") return adviseOnSyntax(scene);
  if (kind !== "thrown") return undefined;
  switch (name) {
    case "TypeError":
      return adviseOnType(scene);
    case "ReferenceError":
      return USED_TOO_SOON.test(message) ? adviseOnHiddenTool(scene) : undefined;
    case "SyntaxError":
      return message.endsWith('Unexpected identifier "object"') && scene.code.includes("JSON.parse")
        ? "The value is already an object, or a promise: it needs no JSON.parse."
        : undefined;
    case "DataCloneError":
      return /(?:Iterator|Generator), which/.test(message) && !message.includes(resultRootOf(""))
        ? "Spread it first: [...value]."
        : undefined;
    default:
      return undefined;
  }
}

function adviseOnSyntax({ code, line }: Scene): string | undefined {
  if (PYTHON.test(line)) return "Write JavaScript or TypeScript, not Python.";
  return !code.trim().includes("\n") && /[;{}]\\n/.test(code)
    ? "The program may be escaped twice: it has `\\n` where a line break belongs."
    : undefined;
}

function adviseOnType({ error: { message }, code, piece, callees }: Scene): string | undefined {
  if (message === "Attempted to assign to readonly property.") {
    return "If it is a variable, on this line or just below, declare it with `let`, not `const`.";
  }
  if (NOT_ITERABLE.test(message))
    return "The value is not iterable: it may be an object that holds the array, or a promise.";
  if (piece && CALL_ACROSS_LINES.test(message))
    return "A line that starts with `(` continues the one above: end that one with `;`.";
  return adviseOnAwait(piece ?? "", code, callees);
}

/** For a program that gave `undefined`. */
export function adviseOnNothing(code: string, callees: readonly string[]): string | undefined {
  const piece = RETURNED_MEMBER.exec(code.slice(code.lastIndexOf("return")).slice(0, MAX_CALL_CHARS))?.[1];
  if (!piece) return undefined;
  const root = ROOT.exec(piece)?.[0];
  const isAwaitedLater = code.includes(`${root} = await ${root}`);
  return isAwaitedLater ? undefined : adviseOnAwait(piece, code, callees);
}

function adviseOnAwait(piece: string, code: string, callees: readonly string[]): string | undefined {
  const callee = unawaitedCallees(piece, code).find((name) => callees.includes(name));
  return callee && `${callee} returns a promise: read from \`(await ${callee}(…))\`.`;
}

/** `const weather = await weather()`. One backend does not name the variable, so the line has to. */
function adviseOnHiddenTool({ code, line, callees }: Scene): string | undefined {
  const globals = new Set(callees.map((callee) => callee.split(".", 1)[0]));
  const hidden = [...new Set(line.match(USED_NAME))].find(
    (name) =>
      globals.has(name) &&
      new RegExp(`\\b(?:const|let)\\b[^=;]{0,200}?(?<![\\w$])${RegExp.escape(name)}(?![\\w$])`).test(code),
  );
  return hidden && `The program's own \`${hidden}\` hides the tool: give the variable another name.`;
}

/** What `piece` reads from, if that is a call, directly as in `await list().items` or through a variable. */
function unawaitedCallees(piece: string, code: string): string[] {
  const root = ROOT.exec(piece)?.[0];
  if (!root) return [];
  const name = RegExp.escape(root);
  const pattern = `\\{[^{}]{0,200}(?<![\\w$])${name}(?![\\w$]|\\s*:)[^{}]{0,200}\\}`;
  const declaration = new RegExp(`\\b(?:const|let|var)(?:\\s+${name}|\\s*${pattern})\\s*=\\s*`, "g");
  const starts = Array.from(code.matchAll(declaration), ({ 0: text, index }) => index + text.length);
  const sources =
    starts.length > 0 ? starts.map((start) => code.slice(start, start + MAX_CALL_CHARS)) : [piece];
  return sources.flatMap((source) => CALLEE.exec(source.replace(AWAITED_TOO_LATE, "")) ?? []);
}
