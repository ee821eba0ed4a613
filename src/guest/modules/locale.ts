// The engine makes a formatter for every call of `toLocaleString` and its kin. That is slow, and takes memory that the
// collector does not count, so a loop of them would fill it.
import type { GuestModule } from "../module";
import { installDateFormats } from "./parts/date-format";
import { countNumbersAsWords } from "./parts/word-segments";

type Fields = Record<string, unknown>;
type Method = (this: unknown, ...args: unknown[]) => unknown;
/** Stands in for a method. Undefined leaves the call to the engine. */
type Formatter = (self: never, other: never) => unknown;

const MAX_KEPT = 64;
const HIDDEN_BYTES = 2 ** 15;

const { apply, construct, getPrototypeOf } = Reflect;
const { Collator, NumberFormat } = Intl;

/** Held, or the compiler would drop the allocation. */
const ballast: ArrayBuffer[] = [];

/** Makes garbage that the collector does count, in place of a formatter's. */
function charge(): void {
  ballast[0] = new ArrayBuffer(HIDDEN_BYTES);
}

/** Undefined unless the settings are so plain that equal lists mean equal formatters. */
function settingsOf(locales: unknown, options: unknown): unknown[] | undefined {
  const parts = Array.isArray(locales) ? [locales.length, ...locales] : [locales];
  if (options !== undefined) {
    if (Object(options) !== options || getPrototypeOf(options as object) !== Object.prototype)
      return undefined;
    for (const name in options) parts.push(name, (options as Fields)[name]);
  }
  return parts.some((part) => Object(part) === part) ? undefined : parts;
}

function areSame(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((part, at) => part === b[at]);
}

/** The first call with any settings is the engine's own, so it refuses bad ones in its own words. */
function reuseFormatters(
  owner: object,
  name: string,
  make: (locales: never, options: never) => Formatter,
): void {
  const original = (owner as Fields)[name] as Method;
  const localesAt = original.length;
  const kept: { settings: unknown[]; formatter: Formatter | undefined }[] = [];

  function reuse(self: unknown, args: unknown[]): unknown {
    const locales = args[localesAt] as never;
    const options = args[localesAt + 1] as never;
    const settings = settingsOf(locales, options);
    const known = settings && kept.find((entry) => areSame(entry.settings, settings));
    if (known) {
      known.formatter ??= make(locales, options);
      const formatted = known.formatter(self as never, args[0] as never);
      if (formatted !== undefined) return formatted;
    }
    charge();
    const result = apply(original, self, args);
    if (settings && !known && kept.length < MAX_KEPT) kept.push({ settings, formatter: undefined });
    return result;
  }

  const methods = {
    [name](this: unknown, first: unknown, second: unknown, third: unknown): unknown {
      // The engine keeps a formatter of its own for a bare call on a string or a number.
      const isBare = second === undefined && third === undefined && (localesAt > 0 || first === undefined);
      return isBare && (typeof this === "string" || typeof this === "number")
        ? original.call(this, first)
        : reuse(this, [first, second, third]);
    },
  };
  Object.assign(owner, methods);
}

function chargeForInstances(name: string): void {
  const original = (Intl as Fields)[name] as Method;
  const charging: Method = new Proxy(original, {
    apply(_, self, args): unknown {
      charge();
      return apply(original, self, args);
    },
    construct(_, args, newTarget): object {
      charge();
      return construct(original, args, newTarget === charging ? original : newTarget);
    },
  });
  original.prototype.constructor = charging;
  (Intl as Fields)[name] = charging;
}

const localeModule: GuestModule = ({ native }) => {
  installDateFormats(native);
  countNumbersAsWords();
  for (const [owner, type] of [
    [Number.prototype, "number"],
    [BigInt.prototype, "bigint"],
  ] as const) {
    reuseFormatters(owner as object, "toLocaleString", (locales, options) => {
      const { format } = new NumberFormat(locales, options);
      return (number: number) => (typeof number === type ? format(number) : undefined);
    });
  }
  reuseFormatters(String.prototype, "localeCompare", (locales, options) => {
    const { compare } = new Collator(locales, options);
    return (text: unknown, other: string) => (typeof text === "string" ? compare(text, other) : undefined);
  });
  for (const name of ["DisplayNames", "PluralRules", "RelativeTimeFormat", "Segmenter"])
    chargeForInstances(name);
  return {};
};

export default localeModule;
