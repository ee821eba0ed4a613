import { clip } from "../../display/clip";
import { LINE_BREAK } from "../../wire/lines";
import type { RunError } from "../types";
import { locate } from "./fault-line";
import { adviseOnAlias, adviseOnName, adviseOnVariable, holdsTools } from "./name-advice";
import { adviseOnSlip } from "./slips";

const MAX_SOURCE = 160;

// JavaScriptCore's wordings. Each captures the piece of the program that it is about.
const UNKNOWN_VARIABLE = /^(?:Can't find variable: (\S+)|(\S+) is not defined)$/;
const BAD_MEMBER = /^(\S+) is not a function\. \(In '|^undefined is not an object \(evaluating '(.+)'\)$/s;
const OTHER_FAULT =
  /\((?:evaluating|near) '(?:\.\.\.)?(.+?)(?:\.\.\.)?'\)$|is not a function\. \(In '(.+?)', '/s;

/** Members read by dot or by a quoted name, then the bracket of a call if there is one. */
const ACCESS = /^((?:\??\.[\p{ID_Continue}$]+|\[["'][^"'\n]+["']\])*)\s*(\(|<)?/u;

/**
 * Adds the failing line, and what to write instead where that can be told. The message of an error
 * that the program or a tool threw on purpose stays as it is.
 */
export function explain(
  reported: RunError,
  code: string,
  callees: readonly string[],
  thrownByTool: boolean,
): RunError {
  const error = thrownByTool ? reported : locate(reported, code);
  const line = error.line === undefined ? undefined : code.split(LINE_BREAK, error.line)[error.line - 1];
  const fault = faultOf(error, code);
  const source = line && excerpt(line.trim(), fault?.piece ?? "");
  const advice =
    (fault && adviceOn(fault, line?.includes(fault.piece) ? line : code, code, callees)) ??
    (fault?.about === "variable" ? adviseOnVariable(fault.piece, code) : undefined) ??
    adviseOnSlip({ error, code, line: line ?? "", piece: fault?.piece, callees });
  if (!fault && !advice && error.kind !== "syntax") return source ? { ...error, source } : error;

  let { message } = error;
  if (advice) message += `${message.endsWith(".") ? "" : "."} ${advice}`;
  return source
    ? { ...error, message: `${message}\nLine ${error.line}: ${source}`, source }
    : { ...error, message };
}

interface Fault {
  about: "variable" | "member" | "other";
  piece: string;
}

function faultOf({ kind, name, message }: RunError, code: string): Fault | undefined {
  if (kind !== "thrown" || message.length > 2_000) return undefined;
  const find = (about: Fault["about"], wording: RegExp): Fault | undefined => {
    const match = wording.exec(message);
    const piece = match?.[1] ?? match?.[2];
    // A bug in a tool has the same wording, but is about code that the model did not write.
    return piece && code.includes(piece) ? { about, piece } : undefined;
  };
  if (name === "ReferenceError") return find("variable", UNKNOWN_VARIABLE);
  return name === "TypeError" ? (find("member", BAD_MEMBER) ?? find("other", OTHER_FAULT)) : undefined;
}

function adviceOn(
  { about, piece }: Fault,
  text: string,
  code: string,
  callees: readonly string[],
): string | undefined {
  if (about === "other") return undefined;
  const root = /^[\p{ID_Continue}$]+/u.exec(piece)?.[0];
  if (!root) return undefined;

  const at = text.search(new RegExp(`(?<![\\w$.])${RegExp.escape(piece)}(?![\\w$])`));
  const [, access = "", call] = ACCESS.exec(at < 0 ? "" : text.slice(at + root.length)) ?? [];
  const path = root + access.replace(/\?\.|\[["']/g, ".").replace(/["']\]/g, "");
  if (about === "member" && !holdsTools(root, callees)) return adviseOnAlias(path, code, callees);
  // The tool exists, so the fault lies in what was read from its result.
  if (about === "member" && callees.includes(path)) return undefined;
  return adviseOnName(path, call !== undefined, callees);
}

/** Of a long line, the part round `piece`. */
function excerpt(line: string, piece: string): string {
  const start = line.length > MAX_SOURCE ? line.indexOf(piece) - MAX_SOURCE / 4 : 0;
  return clip(start > 0 ? `…${line.slice(start)}` : line, MAX_SOURCE).toWellFormed();
}
