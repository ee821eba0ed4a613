import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import type { Secrets } from "../../sources/secrets";
import { mapStrings } from "./map-strings";
import type { Entry } from "./schema";

/** The project that a config belongs to. An editor's user-wide file belongs to whichever one is open. */
export function workspaceOf(file: string): string {
  const folder = dirname(resolve(file));
  const project = [".vscode", ".cursor"].includes(basename(folder)) ? dirname(folder) : folder;
  const isUserWide = project === homedir() || /\/(Code[^/]*|VSCodium)\/User(\/|$)/.test(project);
  return isUserWide ? process.cwd() : project;
}

interface Scope {
  workspace: string;
  /** Is given every value that is taken from the environment. */
  secrets: Secrets;
  warn(problem: string): void;
}

export interface ExpandedEntry extends Entry {
  /** `command` as a whole line, which Cursor allows. */
  commandWords: string[];
}

const VARIABLE = /\$\{([^{}]*)\}/g;
const URL_FIELDS = ["url", "baseUrl", "openapi"];
const ENDS_IN_QUERY_VALUE = /\?(?:.*&)?[^&=]*=[^&]*$/s;

/** Fills in the variables of VS Code, Cursor and Claude Code. A value that is put in is not read again. */
export function expandEntry(entry: Entry, scope: Scope): ExpandedEntry {
  const values = new Map<string, string | undefined>();
  const expand = (text: string, field: string): string =>
    text.replace(VARIABLE, (whole, name: string, at: number) => {
      if (field.startsWith("args") && isOnlyTheServers(name)) return whole;
      const value = values.getOrInsertComputed(name, () => lookUp(name, field, scope)) ?? whole;
      return URL_FIELDS.includes(field) && ENDS_IN_QUERY_VALUE.test(text.slice(0, at))
        ? queryValue(value)
        : value;
    });
  /** Such a server fills the variable in itself, as `mcp-remote` does, which keeps a key off its command line. */
  const isOnlyTheServers = (name: string): boolean =>
    Object.hasOwn(env ?? {}, name) &&
    !Object.hasOwn(process.env, name) &&
    expand(String(env?.[name] ?? ""), `env.${name}`) !== "";
  const { command, args, env, envFile, cwd, url, headers, openapi, baseUrl } = entry;
  const expanded = mapStrings(
    { command, args, env, envFile, cwd, url, headers, openapi, baseUrl },
    expand,
  ) as Entry;
  // One variable may stand for the whole line.
  const isLoneVariable = command?.match(VARIABLE)?.[0] === command;
  const commandWords = isLoneVariable
    ? wordsOf(expanded.command ?? "")
    : wordsOf(command ?? "", (word) => expand(word, "command"));
  return { ...entry, ...expanded, commandWords };
}

/** An escape stays, since a key is often kept as it stands in a URL. */
function queryValue(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(/%25(?=[\dA-F]{2})/gi, "%");
}

/** Splits at spaces outside quotes and variables. As in a shell, only quotes make an empty word. */
function wordsOf(line: string, expand: (word: string) => string = String): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\$\{[^{}]*\}|\S)+/g) ?? [];
  return words.flatMap((word) => {
    const unquoted = word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
    return expand(unquoted) || (unquoted === word ? [] : "");
  });
}

/** Gives nothing for text that is no editor's variable, such as a shell's `${1}`. */
function lookUp(variable: string, field: string, { workspace, secrets, warn }: Scope): string | undefined {
  switch (variable) {
    case "workspaceFolder":
    case "workspaceRoot":
      return workspace;
    case "workspaceFolderBasename":
      return basename(workspace);
    case "userHome":
      return homedir();
    case "cwd":
      return process.cwd();
    case "pathSeparator":
    case "/":
      return sep;
  }
  if (/^(input|command|config|workspaceFolder):(?!-)/.test(variable)) {
    const advice = `Put the value in an environment variable and write \${env:NAME}`;
    throw new Error(`${field} uses \${${variable}}, which only an editor can fill in. ${advice}.`);
  }
  const [, prefix, name, fallback] = /^(env:)?([A-Za-z_]\w*)(?::-(.*))?$/s.exec(variable) ?? [];
  if (name === undefined) return undefined;
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (value) secrets.addSetting(name, value);
  if (fallback !== undefined) return value || fallback;
  if (value !== undefined) return value;
  const problem = `${field} uses the environment variable ${name}, which is not set`;
  if (!prefix) throw new Error(`${problem}.`);
  warn(`${problem}, so it is left empty.`);
  return "";
}
