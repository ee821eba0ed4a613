import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { backends } from "../support/backends";
import { plain, resultOf, sandboxes } from "../support/sandbox";

const sample = (arbitrary, numRuns = 400) => fc.sample(arbitrary, { seed: 7, numRuns });
const madeOf = (units, maxLength = 8) => fc.string({ unit: fc.constantFrom(...units), maxLength });

const text = madeOf([..."aB1 +&=?#%/\\:@.~*!'\t\n\0é天😀", "%41", "%e9", "%C3%A9", "..", "\ud800", "\ufeff"]);
const start = fc.constantFrom(
  ...["https://a.example", "HTTP://u:p@Bücher.example:80/", "file:///", "ws://[::1]:9/", "http://0x7f.1"],
  ...["mailto:", "git+ssh://h/", "blob:https://a.example/", "https://a.example/p?a=1&b=2&a=3#h", "//", ""],
);
const address = fc.tuple(start, text).map((parts) => parts.join(""));
const name = fc.oneof(fc.constantFrom("a", "b", "c", 1, null), text);
const paramsStep = fc.oneof(
  fc.tuple(fc.constantFrom("append", "set", "delete", "has"), name, name),
  fc.tuple(fc.constantFrom("delete", "has", "get", "getAll"), name),
  fc.constant(["sort"]),
);
const part = fc.constantFrom(
  ..."href protocol username password host hostname port pathname search hash".split(" "),
);
const partValue = fc.oneof(text, address, fc.constantFrom("8080", 443, "b.example:1", "http", "?a=9", ""));

function outcomes(probe, cases) {
  return cases.map((each) => {
    try {
      return probe(each);
    } catch (error) {
      return `threw ${error.name}`;
    }
  });
}

describe.each(backends)("%s gives what Bun gives", (backend) => {
  let current: unknown[] = [];
  const tool = sandboxes(backend)({ timeout: 60_000, tools: { cases: plain(() => current) } });

  /** Runs one function here and in the sandbox. */
  async function compare(inputs, probe) {
    const cases = await inputs;
    current = cases;
    const inside = await resultOf(tool, `return (${outcomes})(${probe}, await cases())`);
    const outside = outcomes(probe, cases);
    expect(outside.some((outcome) => !String(outcome).startsWith("threw"))).toBe(true);
    cases.forEach((input, index) => {
      // As text, since `toEqual` cannot compare two Maps whose keys look alike.
      expect(fc.stringify([input, inside[index]])).toBe(fc.stringify([input, outside[index]]));
    });
  }

  test("parsing a URL", () =>
    compare(sample(fc.tuple(address, fc.option(address, { nil: undefined, freq: 2 }))), (args) => {
      if (!URL.canParse(...args)) return URL.parse(...args) ?? new URL(...args);
      const url = URL.parse(...args);
      const { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash } =
        url;
      const parts = [
        href,
        origin,
        protocol,
        username,
        password,
        host,
        hostname,
        port,
        pathname,
        search,
        hash,
      ];
      return [parts, `${url}`, JSON.stringify(url), [...url.searchParams]];
    }));

  test("changing a URL and its parameters in turn", () => {
    const steps = fc.array(fc.oneof(fc.tuple(part, partValue), paramsStep), { maxLength: 6 });
    return compare(sample(fc.tuple(address, steps)), ([href, steps]) => {
      const url = new URL(href);
      const params = url.searchParams;
      const answers = steps.map(([step, ...args]) => {
        if (step in params) return params[step](...args);
        url[step] = args[0];
        return url[step];
      });
      return [answers, url.href, [...params], params === url.searchParams];
    });
  });

  test("URLSearchParams from text, pairs and records", () => {
    const init = fc.oneof(
      text,
      fc.array(fc.array(name, { minLength: 1, maxLength: 3 }), { maxLength: 2 }),
      fc.array(fc.tuple(name, name)).map((pairs) => new Map(pairs)),
      fc.dictionary(fc.constantFrom("a", "b c", "é"), fc.oneof(name, fc.constantFrom(undefined, [1, 2]))),
    );
    return compare(sample(fc.tuple(init, fc.array(paramsStep, { maxLength: 6 }))), ([init, steps]) => {
      const params = new URLSearchParams(init);
      const answers = steps.map(([step, ...args]) => params[step](...args));
      const visited = [];
      params.forEach((value, key) => void visited.push(key, value));
      const copy = new URLSearchParams(params);
      return [answers, `${copy}`, params.size, visited, [...params.keys()], [...params.values()]];
    });
  });

  test("TextEncoder", () =>
    compare(sample(fc.tuple(text, fc.nat(12))), ([text, room]) => {
      const target = new Uint8Array(room);
      const { read, written } = new TextEncoder().encodeInto(text, target);
      return [new TextEncoder().encode(text), read, written, target];
    }));

  test("TextDecoder, whole and streamed", () => {
    const label = fc.constantFrom(undefined, " UTF8", "latin1", "utf-16le", "utf-16be", "shift_jis", "nope");
    const options = fc.record({ fatal: fc.boolean(), ignoreBOM: fc.boolean() });
    const bytes = fc.oneof(
      fc.uint8Array(),
      text.map((each) => new TextEncoder().encode(each)),
    );
    return compare(sample(fc.tuple(label, options, bytes, fc.nat(6))), ([label, options, bytes, cut]) => {
      const decoder = new TextDecoder(label, options);
      const head = decoder.decode(bytes.subarray(0, cut), { stream: true });
      const tail = decoder.decode(bytes.subarray(cut), { stream: true }) + decoder.decode();
      return [decoder.encoding, decoder.fatal, decoder.ignoreBOM, head, tail, decoder.decode(bytes.buffer)];
    });
  });

  test("atob and btoa", async () => {
    await compare(sample(madeOf([..."AQYa9+/==  \n\f\v-_é"]), 2000), (text) => atob(text));
    await compare([...(await sample(text)), null, 12], (text) => btoa(text));
  });

  test("text that is converted in many pieces, wherever a character falls on their borders", () =>
    compare([0, 1, 2, 3, 4], (shift) => {
      const text = "a".repeat(shift) + "😀天é\ufeff".repeat(8000);
      const bytes = new TextEncoder().encode(text);
      const binary = atob(bytes.toBase64());
      const decoded = ["utf-8", "utf-16le", "gbk"].map((label) => new TextDecoder(label).decode(bytes));
      return [bytes.toBase64(), binary, btoa(binary), decoded];
    }));

  test("a URL with 20,000 parameters", () =>
    compare([20_000], (count) => {
      const url = new URL("https://a.example/");
      for (let i = 0; i < count; i++) url.searchParams.append(`k${i % 97}`, `é ${i}`);
      url.searchParams.sort();
      return [url.href, new URL(url).searchParams.getAll("k5")];
    }));

  test("structuredClone", () => {
    const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
    return compare(sample(fc.anything({ ...kinds, withSparseArray: true }), 200), (value) => {
      const original = { value, again: value, list: [] };
      original.list.push(original);
      const copy = structuredClone(original);
      return [copy.value, copy === original, copy.list[0] === copy, Object.is(copy.value, copy.again)];
    });
  });

  test("Intl knows time zones and locales", () =>
    compare(["de-DE", "ja-JP", "en-IN", "sv-SE"], (locale) => [
      ["Asia/Kolkata", "America/New_York"].flatMap((timeZone) => {
        const format = new Intl.DateTimeFormat(locale, { timeZone, timeStyle: "short", hourCycle: "h23" });
        return [format.format(Date.UTC(2020, 0)), format.format(Date.UTC(2020, 6))];
      }),
      new Date(0).toLocaleDateString(locale, { timeZone: "UTC", month: "long" }),
      (1234567.5).toLocaleString(locale),
      ["z", "ä", "a"].sort(new Intl.Collator(locale).compare),
      new Intl.DisplayNames(locale, { type: "region" }).of("FR"),
      Array.from(
        new Intl.Segmenter(locale, { granularity: "word" }).segment("天気を見る"),
        (at) => at.segment,
      ),
    ]));
});
