import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { backends } from "../support/backends";
import { kindOf, resultOf, sandboxes } from "../support/sandbox";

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
    const cases = await fc.sample(fc.oneof(dates, dates, numbers, texts), { seed: 20270104, numRuns: 400 });
    const tool = make({
      tools: { cases: { description: "Cases.", tsSignature: "() => unknown", handler: () => cases } },
    });
    const program = (
      from,
    ) => `return (await cases()).slice(${from}, ${from + 50}).map(([self, method, args]) =>
      [1, 2, 3].map(() => { try { return self[method](...args) } catch (error) { return error.message } }))`;
    for (let from = 0; from < cases.length; from += 50)
      expect(await resultOf(tool, `Intl; ${program(from)}`)).toEqual(await resultOf(tool, program(from)));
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
    [2000, 'new Intl.DateTimeFormat("en").format(i)'],
    [12_000, 'new Intl.RelativeTimeFormat("en").format(i, "day")'],
    [12_000, '[...new Intl.Segmenter("en", { granularity: "word" }).segment("a b")]'],
  ])("%d times %s is only garbage", async (times, expression) => {
    expect(
      await kindOf(make({ timeout: 30_000 }), `for (let i = 0; i < ${times}; i++) ${expression}; return 1`),
    ).toBe("ok");
  });
});
