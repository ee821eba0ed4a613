import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import type { Entry } from "../config/schema";
import { readText } from "../read-text";
import type { Launch } from "./process-transport";
import type { SourceContext } from "./source";

/** How to start an entry's command. It inherits only the SDK's short list of variables, so no other's keys. */
export async function launchOf(entry: Entry, context: SourceContext): Promise<Launch> {
  const { command = "", args = [], envFile } = entry;
  const pathOf = (path: string) => resolve(context.workspace, withHome(path));
  const cwd = pathOf(entry.cwd ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`cwd ${cwd} is not a directory.`);

  const env = { ...getDefaultEnvironment(), ...context.env };
  const fromFile = envFile === undefined ? {} : parseEnv(await readText(pathOf(envFile)));
  for (const [name, value] of Object.entries({ ...fromFile, ...entry.env })) {
    if (value === null) {
      delete env[name];
    } else {
      env[name] = String(value);
      context.secrets.addSetting(name, String(value));
    }
  }

  const find = (name: string) =>
    Bun.which(name.includes("/") ? resolve(cwd, withHome(name)) : name, { PATH: env.PATH ?? "", cwd });
  // Cursor takes a whole command line here.
  const [program = "", ...leading] = find(command) ? [command] : wordsOf(command);
  const found = find(program);
  if (!found) throw new Error(`command ${JSON.stringify(program)} was not found, or is not executable.`);
  context.secrets.addEntry({ args: leading });
  return { command: [found, ...leading, ...args.map(String)], cwd, env, onLog: context.log };
}

/** Splits at spaces outside quotes. No shell reads the line, so nothing else in it is special. */
function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}
