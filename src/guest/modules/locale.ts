// The engine makes a formatter for every call of `toLocaleString` and its kin. That takes up to 0.1 ms, and tens of
// KB that the collector does not count, so a thousand formatted dates would fill the memory.
import type { GuestModule } from "../module";

type Fields = Record<string, unknown>;
type Method = (this: unknown, ...args: unknown[]) => unknown;
/** Stands in for a method. Undefined leaves the call to the engine. */
type Formatter = (self: never, other: never) => unknown;

const MAX_KEPT = 64;
const HIDDEN_BYTES = 2 ** 14;
const HIDDEN_DATE_BYTES = 2 ** 17;
const DATE_FIELDS = ["year", "month", "day"];
const TIME_FIELDS = ["hour", "minute", "second"];
const DATE_WISHES = [...DATE_FIELDS, "weekday", "dateStyle"];
const TIME_WISHES = [...TIME_FIELDS, "dayPeriod", "fractionalSecondDigits", "timeStyle"];

const { apply, construct, getPrototypeOf } = Reflect;
const { Collator, DateTimeFormat, NumberFormat } = Intl;
const { getTime } = Date.prototype;
const RealDate = Date;

/** Held, or the compiler would drop the allocation. */
const ballast: ArrayBuffer[] = [];

/** Makes garbage that the collector does count, in place of a formatter's. */
function charge(bytes: number): void {
  ballast[0] = new ArrayBuffer(bytes);
}

/** Undefined unless the settings are so plain that equal keys mean equal formatters. */
function keyOf(locales: unknown, options: unknown): string | undefined {
  const parts = Array.isArray(locales) ? [locales.length, ...locales] : [locales];
  if (options !== undefined) {
    if (Object(options) !== options || getPrototypeOf(options as object) !== Object.prototype)
      return undefined;
    for (const name in options) parts.push(name, (options as Fields)[name]);
  }
  let key = "";
  for (const part of parts) {
    if (Object(part) === part) return undefined;
    key += `${typeof part}\0${String(part)}\0`;
  }
  return key;
}

/** The first call with any settings is the engine's own, so it refuses bad ones in its own words. */
function reuseFormatters(
  owner: object,
  name: string,
  bytes: number,
  make: (locales: never, options: never) => Formatter,
): void {
  const original = (owner as Fields)[name] as Method;
  const localesAt = original.length;
  const kept = new Map<string, Formatter | undefined>();

  function reuse(self: unknown, args: unknown[]): unknown {
    const locales = args[localesAt] as never;
    const options = args[localesAt + 1] as never;
    const key = keyOf(locales, options);
    if (key !== undefined && kept.has(key)) {
      const formatter = kept.get(key) ?? make(locales, options);
      kept.set(key, formatter);
      const formatted = formatter(self as never, args[0] as never);
      if (formatted !== undefined) return formatted;
    }
    charge(bytes);
    const result = apply(original, self, args);
    if (key !== undefined && kept.size < MAX_KEPT && !kept.has(key)) kept.set(key, undefined);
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

/** The method shows the `fields`, unless the options name one of the `wishes`. */
function reuseDateFormatters(name: string, wishes: string[], fields: string[]): void {
  reuseFormatters(Date.prototype, name, HIDDEN_DATE_BYTES, (locales, given: Fields | undefined) => {
    const options = { ...given };
    if (wishes.every((wish) => options[wish] === undefined))
      for (const field of fields) options[field] = "numeric";
    const { format } = new DateTimeFormat(locales, options);
    return (date: unknown) => {
      const time = date instanceof RealDate ? apply(getTime, date, []) : Number.NaN;
      return Number.isNaN(time) ? undefined : format(time);
    };
  });
}

function chargeForInstances(name: string, bytes: number): void {
  const original = (Intl as Fields)[name] as Method;
  const charging: Method = new Proxy(original, {
    apply(_, self, args): unknown {
      charge(bytes);
      return apply(original, self, args);
    },
    construct(_, args, newTarget): object {
      charge(bytes);
      return construct(original, args, newTarget === charging ? original : newTarget);
    },
  });
  original.prototype.constructor = charging;
  (Intl as Fields)[name] = charging;
}

const localeModule: GuestModule = () => {
  reuseDateFormatters("toLocaleDateString", DATE_WISHES, DATE_FIELDS);
  reuseDateFormatters("toLocaleTimeString", TIME_WISHES, TIME_FIELDS);
  reuseDateFormatters("toLocaleString", [...DATE_WISHES, ...TIME_WISHES], [...DATE_FIELDS, ...TIME_FIELDS]);
  for (const [owner, type] of [
    [Number.prototype, "number"],
    [BigInt.prototype, "bigint"],
  ] as const) {
    reuseFormatters(owner as object, "toLocaleString", HIDDEN_BYTES, (locales, options) => {
      const { format } = new NumberFormat(locales, options);
      return (number: number) => (typeof number === type ? format(number) : undefined);
    });
  }
  reuseFormatters(String.prototype, "localeCompare", HIDDEN_BYTES, (locales, options) => {
    const { compare } = new Collator(locales, options);
    return (text: unknown, other: string) => (typeof text === "string" ? compare(text, other) : undefined);
  });
  for (const name of ["DateTimeFormat", "RelativeTimeFormat"]) chargeForInstances(name, HIDDEN_DATE_BYTES);
  for (const name of ["DisplayNames", "PluralRules", "Segmenter"]) chargeForInstances(name, HIDDEN_BYTES);
  return {};
};

export default localeModule;
