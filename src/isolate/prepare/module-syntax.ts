import { lineAt } from "../../wire/lines";
import { NO_MODULES } from "../../wire/no-modules";
import { lineBreaksOf, ProgramError } from "./program-error";

export interface Repair {
  source: string;
  /** The variable that now holds the default export. */
  defaultExport?: string | undefined;
}

const ANONYMOUS_DEFAULT = "$default";
const TYPE_IMPORT =
  /^import\s*(?:type\b(?!\s*from\b)[^"';]+|\{(?:\s*type\s[^,}]+,)*(?:\s*type\s[^,}]+|\s*)\}\s*from\s*)(["']).*?\1/;
const TYPE_EXPORT_LIST = /^export\s+type\s*\{[^}]*\}(?:\s*from\s*(["']).*?\1)?/;
const RE_EXPORT = /^export\s*(?:\*|\{[^}]*\}\s*from\b)/;
const EXPORT_LIST = /^export\s*\{[^}]*\}/;
const DEFAULT_DECLARATION =
  /^export\s+default\s+(?=(?:async\s+)?function\b[\s*]*([\p{ID_Continue}$]+)|(?:abstract\s+)?class\s+(?!extends\b)\w|interface\s)/u;
const DEFAULT_VALUE = /^export(?:\s+default\b|\s*=)/;

/**
 * Takes out the `import` or `export` that the parser stopped at, if that is what it stopped at. A program
 * may have these beside a top-level `return`, which neither a module nor a function allows.
 */
export function withoutModuleSyntax(source: string, faultAt: number): Repair | undefined {
  const before = source.slice(0, faultAt).trimEnd();
  const at = /\bimport$/.test(before.slice(-7)) ? before.length - "import".length : faultAt;
  const rest = source.slice(at);
  const replace = (found: string, text: string, defaultExport?: string): Repair => ({
    source: source.slice(0, at) + text + lineBreaksOf(found) + rest.slice(found.length),
    defaultExport,
  });

  const types = TYPE_IMPORT.exec(rest) ?? TYPE_EXPORT_LIST.exec(rest);
  if (types) return replace(types[0], ";");
  if (at < faultAt || RE_EXPORT.test(rest)) throw new ProgramError(NO_MODULES, lineAt(source, at));
  if (!/^export\b/.test(rest)) return undefined;

  const list = EXPORT_LIST.exec(rest);
  if (list) return replace(list[0], ";", /[{,]\s*([^\s,{]+)\s+as\s+default\b/.exec(list[0])?.[1]);
  const declaration = DEFAULT_DECLARATION.exec(rest);
  if (declaration) return replace(declaration[0], "", declaration[1]);
  const value = DEFAULT_VALUE.exec(rest);
  return value ? replace(value[0], `const ${ANONYMOUS_DEFAULT}=`, ANONYMOUS_DEFAULT) : replace("export", "");
}
