#!/usr/bin/env bun
import { IDENTITY } from "../gateway/identity";
import { HELP } from "./help";
import { log, print } from "./output";
import { UsageError } from "./usage";

type Command = (args: string[]) => Promise<number>;

/** Loaded when chosen, so that each pays only for what it uses. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["serve", async () => (await import("./serve")).serve],
  ["run", async () => (await import("./run")).run],
  ["types", async () => (await import("./types")).types],
  ["doctor", async () => (await import("./doctor")).doctor],
]);

async function main([name, ...args]: string[]): Promise<number> {
  if (name === undefined) {
    log(HELP);
    return 2;
  }
  const wantsHelp = name === "help" || [name, ...args].some((arg) => arg === "--help" || arg === "-h");
  if (wantsHelp || name === "--version" || name === "-v") {
    await print(wantsHelp ? HELP : IDENTITY.version);
    return 0;
  }
  const load = COMMANDS.get(name);
  if (!load)
    throw new UsageError(`There is no command "${name}". There are: ${[...COMMANDS.keys()].join(", ")}.`);
  return (await load())(args);
}

try {
  process.exit(await main(Bun.argv.slice(2)));
} catch (error) {
  const isUsage = error instanceof UsageError;
  log(`bun-codemode: ${(error as Error).message}${isUsage ? " See bun-codemode --help." : ""}`);
  process.exit(isUsage ? 2 : 1);
}
