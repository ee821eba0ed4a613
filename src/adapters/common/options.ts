import type { AdapterOptions } from "./types";

const MIN_REPLY_CHARS = 200;

type Rule = [expected: string, fits: (value: unknown) => boolean];

const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];
const RULES: Record<keyof AdapterOptions, Rule> = {
  context: ["any value", () => true],
  session: ["a string or a function", (value) => typeof value === "string" || typeof value === "function"],
  approve: FUNCTION,
  onPause: FUNCTION,
  maxReplyChars: [
    `a whole number of at least ${MIN_REPLY_CHARS}`,
    (value) => Number.isInteger(value) && Number(value) >= MIN_REPLY_CHARS,
  ],
};

/** A misspelt option throws, since nothing else would show that a session or an approver is missing. */
export function checkOptions(options: object): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(RULES, name)) {
      throw new TypeError(
        `There is no adapter option "${name}". There are: ${Object.keys(RULES).join(", ")}.`,
      );
    }
    const [expected, fits] = RULES[name as keyof AdapterOptions];
    if (value !== undefined && !fits(value)) throw new TypeError(`The option ${name} must be ${expected}.`);
  }
}
