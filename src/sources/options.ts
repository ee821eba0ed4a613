import { isRecord } from "../tools/catalog";

export type Rule = [expected: string, fits: (value: unknown) => boolean];
export type Rules<Options> = Record<keyof Options, Rule>;

/** For an option that is checked where it is used, or that can be anything. */
export const ANY: Rule = ["any value", () => true];
export const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];

/** A misspelt option throws, since nothing else would show that an approval or a token is missing. */
export function checkOptions(owner: string, options: unknown, rules: Record<string, Rule>): void {
  const names = Object.keys(rules).join(", ");
  if (!isRecord(options) || options instanceof URL) {
    throw new TypeError(`The ${owner} options must be an object. There are: ${names}.`);
  }
  for (const [name, value] of Object.entries(options)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!rule) throw new TypeError(`There is no ${owner} option "${name}". There are: ${names}.`);
    const [expected, fits] = rule;
    if (value !== undefined && !fits(value)) throw new TypeError(`The option ${name} must be ${expected}.`);
  }
}
