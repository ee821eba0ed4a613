import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { backends } from "../support/backends";
import { kindOf, plain, resultOf, sandboxes } from "../support/sandbox";

const oneOf = (...values) => fc.constantFrom(...values);
const someOf = (fields) => fc.option(fc.record(fields, { requiredKeys: [] }), { nil: undefined });
const locales = oneOf(undefined, "en-US", "de", "ja-JP", ["fr", "en"], [], "not a locale");
const digits = oneOf("numeric", "2-digit", undefined);
const dates = fc.tuple(
  fc.date(),
  oneOf("toLocaleString", "toLocaleDateString", "toLocaleTimeString"),
  fc.tuple(
    locales,
    fc.oneof(
      ...Object.entries({
        year: digits,
        hour: digits,
        weekday: oneOf("long"),
        era: oneOf("short"),
        dayPeriod: oneOf("short"),
        fractionalSecondDigits: oneOf(2),
        dateStyle: oneOf("full"),
        timeStyle: oneOf("short"),
        timeZoneName: oneOf("short"),
      }).map(([name, value]) =>
        someOf({ [name]: value, timeZone: oneOf("Asia/Tokyo"), hour12: fc.boolean() }),
      ),
    ),
  ),
);
const numbers = fc.tuple(
  fc.oneof(fc.double(), fc.bigInt()),
  oneOf("toLocaleString"),
  fc.tuple(
    locales,
    someOf({
      style: oneOf("currency", "percent"),
      currency: oneOf("EUR"),
      useGrouping: oneOf(false, "false"),
    }),
  ),
);
const word = oneOf("a10", "a9", "Ä", "a", "");
const texts = fc.tuple(
  word,
  oneOf("localeCompare"),
  fc.tuple(
    fc.oneof(word, oneOf(undefined, 7)),
    locales,
    someOf({ numeric: fc.boolean(), sensitivity: oneOf("base") }),
  ),
);

describe.each(backends)("%s", (backend) => {
  const make = sandboxes(backend);

  test("a formatter that is reused answers as the engine's own method does", async () => {
    const cases = await fc.sample(fc.oneof(numbers, texts), { seed: 20270104, numRuns: 400 });
    const tool = make({ tools: { cases: plain(() => cases) } });
    const program = (
      from,
    ) => `return (await cases()).slice(${from}, ${from + 50}).map(([self, method, args]) =>
      [1, 2, 3].map(() => { try { return self[method](...args) } catch (error) { return error.message } }))`;
    for (let from = 0; from < cases.length; from += 50)
      expect(await resultOf(tool, `Intl; ${program(from)}`)).toEqual(await resultOf(tool, program(from)));
  });

  test("dates are formatted as Bun formats them", async () => {
    const format = (cases) =>
      cases.flatMap(([date, method, args]) =>
        [
          () => date[method](...args),
          () => new Intl.DateTimeFormat(...args).format(date),
          () => new Intl.DateTimeFormat(...args).formatToParts(+date),
          () => new Intl.DateTimeFormat(...args).formatRange(0, date),
          () => new Intl.DateTimeFormat(...args).resolvedOptions().hourCycle,
        ].map((attempt) => {
          try {
            return attempt();
          } catch (error) {
            return error.name;
          }
        }),
      );
    const cases = (await fc.sample(dates, { seed: 20270104, numRuns: 300 })).map(
      ([date, method, [tags, options]]) => [
        date,
        method,
        [tags?.length ? tags : "en-US", { timeZone: "UTC", ...options }],
      ],
    );
    const tool = make({ tools: { cases: plain(() => cases) } });
    expect(await resultOf(tool, `return (${format})(await cases())`)).toEqual(format(cases));
  });

  test("time zones follow recent rules, and local time is UTC", async () => {
    const code = `return ["America/Mexico_City", "Asia/Almaty", "Africa/Cairo", undefined].map((timeZone) =>
      new Date("2025-07-01T12:00Z").toLocaleTimeString("en-GB", { timeZone, hour: "2-digit" }))`;
    expect(await resultOf(make(), code)).toEqual(["06", "17", "15", "12"]);
  });

  test("timestamps as databases and people write them are read", async () => {
    const texts = [
      "2024-03-01 10:00:00 UTC",
      "2024-03-01 12:00:00 +02:00",
      "2024-03-01 10:00 AM",
      "2024-03-01T10:00Z",
    ];
    const tool = make();
    for (const read of ["+new Date(text)", "Date.parse(text)", "+new (class extends Date {})(text)"]) {
      const code = `return ${JSON.stringify([...texts, "soon"])}.map((text) => ${read})`;
      expect(await resultOf(tool, code)).toEqual([...texts.map(() => Date.UTC(2024, 2, 1, 10)), Number.NaN]);
    }
    const code = `const date = new Date(2024, 2); return [date, date instanceof Date, date.constructor === Date, typeof Date()]`;
    expect(await resultOf(tool, code)).toEqual([new Date("2024-03-01"), true, true, "string"]);
  });

  test("a timestamp that is read again gives the same time", async () => {
    const code = `return ["2024-03-01 10:00:00 UTC", "soon", "__proto__"].flatMap((text) => [text, text, text].map(Date.parse))`;
    const time = Date.UTC(2024, 2, 1, 10);
    expect(await resultOf(make(), code)).toEqual([time, time, time, ...Array(6).fill(Number.NaN)]);
  });

  test("reading a timestamp keeps neither the text that it was cut from nor a long one", async () => {
    const code = `for (let i = 0; i < 100; i++) {
      const page = (2000 + i) + "-03-01 10:00:00 UTC or so|" + "x".repeat(1e6);
      const [stamp] = page.match(/^[^|]+/);
      for (const text of [stamp, page]) Date.parse(text);
    } return 1`;
    expect(await kindOf(make({ timeout: 30_000 }), code)).toBe("ok");
  });

  test("timestamps that are read once are only garbage", async () => {
    const code = `for (let i = 0; i < 1e5; i++) Date.parse(new Date(i * 1000).toISOString().replace(/T(.{8}).*/, " $1 UTC")); return 1`;
    expect(await kindOf(make({ memoryLimit: 32, timeout: 30_000 }), code)).toBe("ok");
  });

  test("words that end in a digit are word-like", async () => {
    const code = `const segments = new Intl.Segmenter("en", { granularity: "word" }).segment("Order 123, v2: 3.5");
      return [[...segments].filter((part) => part.isWordLike).map((part) => part.segment),
        segments.containing(7).isWordLike, segments.containing(99), [...new Intl.Segmenter().segment("1")]]`;
    expect(await resultOf(make(), code)).toEqual([
      ["Order", "123", "v2", "3.5"],
      true,
      undefined,
      [{ segment: "1", index: 0, input: "1" }],
    ]);
  });

  test("settings that are not plain are read on every call", async () => {
    const code = `const tags = ["de", "en", "de", "en"].map((tag) => (1.5).toLocaleString(new Intl.Locale(tag)));
      const inherited = [0, 1, 2].map((n) => (1).toLocaleString("en", Object.create({ minimumFractionDigits: n })));
      return [...tags, ...inherited]`;
    expect(await resultOf(make(), code)).toEqual(["1,5", "1.5", "1,5", "1.5", "1", "1.0", "1.00"]);
  });

  test("Intl's classes still act as classes", async () => {
    const code = `class Mine extends Intl.DateTimeFormat {}
      const { DateTimeFormat } = Intl;
      return [new Mine() instanceof Mine, DateTimeFormat("de") instanceof DateTimeFormat,
        new DateTimeFormat().constructor === DateTimeFormat, DateTimeFormat.supportedLocalesOf("de")]`;
    expect(await resultOf(make(), code)).toEqual([true, true, true, ["de"]]);
  });

  test.each([
    [20_000, "new Date(i).toLocaleDateString()"],
    [20_000, 'new Date(i).toLocaleString("en", { month: "long" })'],
    [50_000, 'i.toLocaleString("en", { style: "currency", currency: "USD" })'],
    [100_000, '"a1".localeCompare(String(i), undefined, { numeric: true })'],
    [2000, 'new Date(i).toLocaleTimeString(new Intl.Locale("de"))'],
    [30_000, 'new Intl.DateTimeFormat("en").format(i)'],
    [12_000, 'new Intl.RelativeTimeFormat("en").format(i, "day")'],
    [12_000, '[...new Intl.Segmenter("en", { granularity: "word" }).segment("a b")]'],
  ])("%d times %s is only garbage", async (times, expression) => {
    expect(
      await kindOf(make({ timeout: 30_000 }), `for (let i = 0; i < ${times}; i++) ${expression}; return 1`),
    ).toBe("ok");
  });
});
