import { URL_PARTS } from "../wire/guest-modules";

interface DecoderSettings {
  encoding: Bun.Encoding;
  fatal: boolean;
  ignoreBOM: boolean;
}

/** Decoders in the middle of a stream. Every stream starts with a new one, so no run meets another's. */
const streams = new Map<number, TextDecoder>();

const MAX_DATE_FORMATS = 256;
const dateFormats = new Map<string, Record<string, (...times: number[]) => unknown>>();

const partsOf = (url: URL): string[] => URL_PARTS.map((part) => url[part]);

/** What the guest's web globals borrow from Bun. Arguments and results are JSON, and none opens a file. */
export const natives: Record<string, (...args: never[]) => unknown> = {
  parseUrl(input: string, base: string | null): string[] | null {
    const url = base === null ? URL.parse(input) : URL.parse(input, base);
    return url && partsOf(url);
  },

  changeUrl(href: string, part: Exclude<(typeof URL_PARTS)[number], "origin">, value: string): string[] {
    const url = new URL(href);
    url[part] = value;
    return partsOf(url);
  },

  parseQuery: (query: string): string[][] => [...new URLSearchParams(query)],

  writeQuery: (pairs: [string, string][]): string => new URLSearchParams(pairs).toString(),

  parseDate: (text: string): number => Date.parse(text),

  localizeDate: (method: "toLocaleString", time: string, locales?: string[], options?: object): string =>
    new Date(Number(time))[method](locales, options),

  /** `settings` are the arguments of `Intl.DateTimeFormat`, as JSON. */
  formatDates(settings: string, method: string, times: string[]): unknown {
    if (dateFormats.size > MAX_DATE_FORMATS) dateFormats.clear();
    const format = dateFormats.get(settings) ?? (new Intl.DateTimeFormat(...JSON.parse(settings)) as never);
    dateFormats.set(settings, format);
    return format[method]?.(...times.map(Number));
  },

  encodingOf: (label: Bun.Encoding): string => new TextDecoder(label).encoding,

  /** `settings` come with the first piece of a stream. */
  decodeText(id: number, settings: DecoderSettings | null, base64: string, goesOn: boolean): string {
    const decoder = settings
      ? new TextDecoder(settings.encoding, settings)
      : (streams.get(id) as TextDecoder);
    if (goesOn) streams.set(id, decoder);
    else streams.delete(id);
    return decoder.decode(Uint8Array.fromBase64(base64), { stream: goesOn });
  },
};
