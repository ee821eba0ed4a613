import { isRecord } from "./values";

export type Rule = [expected: string, fits: (value: unknown) => boolean];
export type Rules<Options> = Record<keyof Options, Rule>;

/** For an option that is checked where it is used, or that can be anything. */
export const ANY: Rule = ["any value", () => true];
export const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];

/** The entry of that name. The error for any other name lists those that there are. */
export function knownEntry<T extends object>(what: string, name: string, known: T): T[keyof T] {
  if (Object.hasOwn(known, name)) return known[name as keyof T];
  throw new TypeError(`There is no ${what} "${name}". There are: ${Object.keys(known).join(", ")}.`);
}

/** A misspelt option throws, since nothing else would show that an approval or a token is missing. */
export function checkOptions(owner: string, options: unknown, rules: Record<string, Rule>): void {
  if (!isRecord(options) || options instanceof URL) {
    throw new TypeError(
      `The ${owner} options must be an object. There are: ${Object.keys(rules).join(", ")}.`,
    );
  }
  for (const [name, value] of Object.entries(options)) {
    const [expected, fits] = knownEntry(`${owner} option`, name, rules);
    if (value !== undefined && !fits(value)) throw new TypeError(`The option ${name} must be ${expected}.`);
  }
}
