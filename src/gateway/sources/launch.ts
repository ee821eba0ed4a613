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

  const program = command.includes("/") ? resolve(cwd, withHome(command)) : command;
  const found = Bun.which(program, { PATH: env.PATH ?? "", cwd });
  if (!found) {
    // The words after a space are arguments, which may be keys.
    const [first, ...rest] = command.split(" ");
    const advice = rest.length > 0 ? ' Put its arguments in "args".' : "";
    const shown = JSON.stringify(rest.length > 0 ? `${first} ...` : first);
    throw new Error(`command ${shown} was not found, or is not executable.${advice}`);
  }
  return { command: [found, ...args.map(String)], cwd, env, onLog: context.log };
}

function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}
