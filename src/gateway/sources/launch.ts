import { statSync } from "node:fs";
import { parseEnv } from "node:util";
import type { ExpandedEntry } from "../config/variables";
import { readText } from "../read-text";
import { ProcessTransport } from "./process-transport";
import { resolvePath, type SourceContext } from "./source";

/** What the SDK's own transport passes on. Other variables may be other servers' keys. */
const INHERITED = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];

/** Starts an entry's command, to end with the gateway. */
export async function launch(entry: ExpandedEntry, context: SourceContext): Promise<ProcessTransport> {
  const { command = "", args = [], envFile } = entry;
  const pathOf = (path: string) => resolvePath(context.workspace, path);
  const cwd = pathOf(entry.cwd ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`cwd ${cwd} is not a directory.`);

  const env: Record<string, string | undefined> = {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    ...context.env,
  };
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
    Bun.which(name.includes("/") ? resolvePath(cwd, name) : name, { PATH: env.PATH ?? "", cwd });
  const [program = "", ...leading] = find(command) ? [command] : entry.commandWords;
  const found = find(program);
  if (!found) throw new Error(`command ${JSON.stringify(program)} was not found, or is not executable.`);
  context.secrets.addEntry({ args: leading });
  context.signal.throwIfAborted();
  const transport = new ProcessTransport({
    command: [found, ...leading, ...args.map(String)],
    cwd,
    env,
    onLog: context.log,
  });
  context.onClose(() => transport.close());
  return transport;
}
