import { type ParseArgsOptionsConfig, parseArgs } from "node:util";
import { MAX_TIMER_MS } from "../wire/messages";

export class UsageError extends Error {}

export function parseCommand<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  maxPositionals: number,
) {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    const extra = parsed.positionals[maxPositionals];
    if (extra !== undefined) throw new Error(`Unexpected argument '${extra}'`);
    return parsed;
  } catch (error) {
    const [firstSentence] = (error as Error).message.split(/\.(?:\s|$)/);
    throw new UsageError(`${firstSentence}.`);
  }
}

export function required(value: string | undefined, message: string): string {
  if (!value) throw new UsageError(message);
  return value;
}

export function wholeNumber(option: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`${option} must be a whole number from ${min} to ${max}, but is "${text}".`);
}

export function timeoutOption(text: string | undefined): { timeout?: number } {
  return text === undefined ? {} : { timeout: wholeNumber("--timeout", text, 1, MAX_TIMER_MS) };
}
