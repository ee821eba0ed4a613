import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { mapStrings } from "../map-strings";
import type { Secrets } from "../secrets";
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

/** Fills in the variables of VS Code, Cursor and Claude Code. A value that is put in is not read again. */
export function expandEntry(entry: Entry, scope: Scope): Entry {
  const { command, args, env, envFile, cwd, url, headers, openapi, baseUrl } = entry;
  const expanded = mapStrings(
    { command, args, env, envFile, cwd, url, headers, openapi, baseUrl },
    (text, field) => text.replace(/\$\{([^{}]*)\}/g, (whole, name) => lookUp(name, field, scope) ?? whole),
  );
  return { ...entry, ...(expanded as Entry) };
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
