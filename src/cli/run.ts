import { createInterface } from "node:readline/promises";
import type { Approver, RunResult, ToolCall } from "../code-mode/types";
import { clip } from "../display/clip";
import { showValue } from "../display/show";
import { Sketcher } from "../display/sketch";
import { truncate } from "../display/truncate";
import { type GatewayConfig, readConfig } from "../gateway/config/read-config";
import { readText } from "../gateway/read-text";
import { describeCall } from "../gateway/serve/elicitation";
import { log, print } from "./output";
import { parseCommand, required, timeoutOption, UsageError } from "./usage";
import { withGateway } from "./with-gateway";

const OPTIONS = {
  config: { type: "string", short: "c" },
  yes: { type: "boolean", short: "y" },
  json: { type: "boolean" },
  timeout: { type: "string" },
} as const;
const NO_CONFIG: GatewayConfig = { path: "", workspace: "", sources: [], settings: {} };
const MAX_SHOWN_ARGUMENTS = 100;
/** Above all that a run may hold. It bounds a value that repeats its parts, which JSON writes out each time. */
const MAX_JSON_CHARS = 2 ** 28;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, OPTIONS, 2);
  const file = required(positionals[0], "run needs a program: a file, or - for stdin.");
  // JSON is a valid program, so a config given here would be printed, keys and all.
  if (/\.jsonc?$/i.test(file)) throw new UsageError("run takes the program first, and then the config.");
  if (values.config !== undefined && positionals[1] !== undefined)
    throw new UsageError("run takes one config.");
  const configFile = values.config ?? positionals[1];
  const overrides = timeoutOption(values.timeout);
  const config = configFile === undefined ? NO_CONFIG : await readConfig(configFile, log);
  const code = await (file === "-" ? readText("stdin", Bun.stdin) : readText(file));
  const approve = values.yes ? () => true : terminalApprover(file !== "-" && process.stdin.isTTY);

  return withGateway(config, async (gateway) => {
    const tool = await gateway.runCode({
      ...overrides,
      approve,
      onEvent: (event) => event.type === "call-end" && log(callLine(event.call)),
    });
    const result = await tool.run(code);
    const reply = tool.reply(result);
    const text = typeof reply === "string" ? reply : reply.text;
    await print(values.json ? wholeResult(result) : text);
    log(summary(result, file === "-" ? "stdin" : file));
    return result.ok ? 0 : 1;
  });
}

/** Asks about one call at a time. */
function terminalApprover(isInteractive: boolean): Approver {
  let turn: Promise<unknown> = Promise.resolve();
  return (request) => {
    if (!isInteractive) throw new Error("there is no terminal to ask on; pass --yes to approve every call");
    const answer = turn.then(async () => {
      if (process.stdin.readableEnded) return false;
      const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
      // A question that the end of input cuts short never settles.
      const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
      try {
        const question = terminal.question(`${describeCall(request)}\n[y/N] `, { signal: request.signal });
        return /^y(es)?$/i.test((await Promise.race([question, closed])).trim());
      } finally {
        terminal.close();
      }
    });
    turn = answer.catch(() => {});
    return answer;
  };
}

function callLine({ name, args, durationMs, ok, error }: ToolCall): string {
  const shown = args.map((arg) => showValue(arg, MAX_SHOWN_ARGUMENTS)).join(", ");
  const line = `${durationMs.toFixed(1).padStart(8)} ms  ${ok ? "ok    " : "failed"}  ${name}(${clip(shown, MAX_SHOWN_ARGUMENTS)})`;
  return error === undefined ? line : `${line}: ${error.split("\n", 1)[0]}`;
}

function summary({ error, toolCalls, attachments, durationMs, backend }: RunResult, file: string): string {
  const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;
  const images = attachments.length > 0 ? `, ${count(attachments.length, "image")}` : "";
  const totals = `${count(toolCalls.length, "call")}${images} in ${durationMs.toFixed(1)} ms (${backend})`;
  if (!error) return totals;
  return `${totals}\n${file}${error.line ? `:${error.line}` : ""}: ${error.name}: ${error.message}`;
}

/** In the reply's notation, since `JSON.stringify` throws on a BigInt or a cycle and empties a Map. */
function wholeResult(result: RunResult): string {
  return truncate(new Sketcher(MAX_JSON_CHARS).sketch(result), MAX_JSON_CHARS);
}
