// Dates are formatted by Bun. The system's library may have old time zone rules, and takes 0.1 ms for each formatter.
import type { Native } from "../../module";

type Fields = Record<string, unknown>;

/** The arguments of a formatter, as JSON can carry them. Bun is quickest if it gets none. */
function settingsOf(locales: unknown, given: unknown): unknown[] {
  if (locales === undefined && given === undefined) return [];
  const options: Fields = {};
  for (const name in given as Fields) options[name] = (given as Fields)[name];
  if (typeof locales === "string") return [locales, options];
  return [locales === undefined ? [] : Intl.getCanonicalLocales(locales as never), options];
}

/** Replaces `Intl.DateTimeFormat` and the `toLocale…` methods of dates. */
export function installDateFormats(native: Native): void {
  const { getTime } = Date.prototype;
  for (const method of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    Object.assign(Date.prototype, {
      [method](this: Date, locales: unknown, options: unknown): unknown {
        return native("localizeDate", method, `${getTime.call(this)}`, ...settingsOf(locales, options));
      },
    });
  }

  const known = new WeakMap<object, string>();
  // As text, since JSON has no NaN.
  const timeOf = (date: unknown): string => `${date === undefined ? Date.now() : +(date as number)}`;
  const ask = (self: object, method: string, ...dates: unknown[]): unknown =>
    native("formatDates", known.get(self), method, dates.map(timeOf));

  function DateTimeFormat(this: object, locales: unknown, options: unknown): object {
    const self: object = new.target ? this : Object.create(DateTimeFormat.prototype);
    known.set(self, JSON.stringify(settingsOf(locales, options)));
    // Bad settings are refused now.
    ask(self, "format", 0);
    return self;
  }

  const methods = {
    get format(): (date: unknown) => unknown {
      return (date) => ask(this, "format", date);
    },
    formatToParts(date: unknown): unknown {
      return ask(this, "formatToParts", date);
    },
    formatRange(start: unknown, end: unknown): unknown {
      return ask(this, "formatRange", start ?? Number.NaN, end ?? Number.NaN);
    },
    formatRangeToParts(start: unknown, end: unknown): unknown {
      return ask(this, "formatRangeToParts", start ?? Number.NaN, end ?? Number.NaN);
    },
    resolvedOptions(): unknown {
      return ask(this, "resolvedOptions");
    },
    [Symbol.toStringTag]: "Intl.DateTimeFormat",
  };
  Object.defineProperties(DateTimeFormat.prototype, Object.getOwnPropertyDescriptors(methods));
  DateTimeFormat.supportedLocalesOf = Intl.DateTimeFormat.supportedLocalesOf;
  Intl.DateTimeFormat = DateTimeFormat as never;
}
