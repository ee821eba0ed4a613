import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { z } from "zod";
import { ToolSearch } from "../../src";
import { ask, namesFor, numbered, tool } from "./tools";

const tools = [
  tool("mail_rules", "Rules for send_mail: when to send mail, and whom to send mail to."),
  tool("mcp__work__send_mail", "Delivers a letter."),
  tool("mcp__work__book_room", "Reserves a meeting room."),
  tool("work_log", "Logs work done at work."),
  tool("take_screenshot", "Captures the page."),
  tool("browserScreenshot", "Captures an element."),
  tool("tenki", "天気を取得する"),
  tool("pets", "查找附近的猫"),
  tool("korean", "날씨를 조회합니다"),
  tool("menu", "Le menu du café à l’heure du déjeuner."),
  tool("parseHTTPResponse", "Decodes it."),
  tool("shortenURLs", "Makes them brief."),
  tool("list_repos", "Shows what is on GitHub."),
  tool("fork_repository", "Copies it."),
  tool("turn_on_light", "Switches a lamp."),
  tool("turn_off_light", "Switches a lamp."),
  tool("undo_release", "Rolls back a deployment."),
  tool("login", "Authenticates."),
  tool("get_me", "The user's profile."),
  tool("delete_contact", "Drops an entry."),
  tool("create_contact", "Stores an entry."),
  tool("convert", "Changes a unit.", {
    unit: { anyOf: [{ enum: ["celsius", "none"] }, { const: "kelvin" }] },
    options: {
      type: "array",
      items: { properties: { roundingMode: { description: "How decimals are cut." } } },
    },
  }),
];

test.each([
  ["send_mail", "mcp__work__send_mail"],
  ["Send-Mail", "mcp__work__send_mail"],
  ["please use mcp__work__send_mail for the rules", "mcp__work__send_mail"],
  ["天気", "tenki"],
  ["今日の天気は", "tenki"],
  ["猫", "pets"],
  ["날씨", "korean"],
  ["cafe", "menu"],
  ["DÉJEUNER".normalize("NFD"), "menu"],
  ["heure", "menu"],
  ["ｍｅｎｕ", "menu"],
  ["http responses", "parseHTTPResponse"],
  ["url", "shortenURLs"],
  ["github", "list_repos"],
  ["githbu", "list_repos"],
  ["list repositories", "list_repos"],
  ["fork repo", "fork_repository"],
  ["reserving", "mcp__work__book_room"],
  ["turn the light off", "turn_off_light"],
  ["turn the light on", "turn_on_light"],
  ["log in", "login"],
  ["rollback", "undo_release"],
  ["me", "get_me"],
  ["remove contact", "delete_contact"],
  ["rm contact", "delete_contact"],
  ["gh", "list_repos"],
  ["add contact", "create_contact"],
  ["celsius", "convert"],
  ["kelvin", "convert"],
  ["rounding", "convert"],
  ["decimals", "convert"],
])("%s finds %s first", async (query, name) => {
  expect((await namesFor(tools, query))[0]).toBe(name);
});

test.each(["screenshots", "screenshto", "screnshot", "screeenshot", "xcreenshot", "screenshoy", "screens"])(
  "%s finds the screenshot tools",
  async (query) => {
    expect((await namesFor(tools, query)).sort()).toEqual(["browserScreenshot", "take_screenshot"]);
  },
);

test.each(["scrnshto", "nonexistent", "xylophone on the moon", "object array properties"])(
  "%s finds nothing",
  async (query) => {
    expect(await namesFor(tools, query)).toEqual([]);
  },
);

test("any one slip in a word still finds it", async () => {
  const word = fc.stringMatching(/^[a-z]{9,12}$/);
  const letter = fc.stringMatching(/^[a-z]$/);
  const holds = fc.asyncProperty(word, fc.nat(7), letter, async (right, at, other) => {
    const [head, rest] = [right.slice(0, at), right.slice(at)];
    const slips = [other + rest, rest.slice(1), other + rest.slice(1), rest[1] + rest[0] + rest.slice(2)];
    for (const slip of slips) expect(await namesFor([tool("t", right)], head + slip)).toEqual(["t"]);
  });
  await fc.assert(holds, { seed: 6 });
});

test.each([
  ["invoice", "invoices", "invoce", "invoces"],
  ["branch", "branches", "brnch", "brnches"],
  ["repository", "repositories", "repositry", "repositries"],
  ["status", "statuses", "sttus", "sttuses"],
])("a slip in %s finds it in the other number too", async (one, many, oneSlip, manySlip) => {
  expect(await namesFor([tool("t", many)], oneSlip)).toEqual(["t"]);
  expect(await namesFor([tool("t", one)], manySlip)).toEqual(["t"]);
});

test("a query's answer does not depend on earlier ones", async () => {
  const pool = [tool("a", "car"), tool("b", "card")];
  const sentence = "which car should one pick here";
  expect(await namesFor(pool, sentence)).toEqual(["a"]);
  expect(await namesFor(pool, "car")).toEqual(["a", "b"]);
  expect(await namesFor(pool, sentence)).toEqual(["a"]);
});

describe("names", () => {
  const six = ["login", "menu", "tenki", "get_me", "convert", "mcp__work__book_room"];

  test.each([[{ names: six }], [six.join(" ")], [six.join(", ")], [JSON.stringify(six)], [`select:${six}`]])(
    "%j gives all six",
    async (input) => {
      expect((await namesFor(tools, input)).slice(0, 6)).toEqual(six);
    },
  );

  test("each name gets a place before any gets a second", async () => {
    const servers = Array.from({ length: 9 }, (_, at) => tool(`server${at}.search`));
    expect(await namesFor([...servers, tool("ping")], { names: ["search", "ping"] })).toContain("ping");
    expect(await namesFor([...servers, tool("ping")], "search ping")).toContain("ping");
  });

  test("a word in a sentence is not taken for a name", async () => {
    const pool = [tool("search", "Looks on the web."), tool("flights", "Search for cheap airline tickets.")];
    expect((await namesFor(pool, "search cheap airline tickets"))[0]).toBe("flights");
  });

  test("a tool's own name ranks it first", async () => {
    const part = fc.constantFrom(
      "get",
      "Get",
      "user",
      "users",
      "the",
      "_",
      "__",
      ".",
      "-",
      "2",
      "é",
      "天",
      "select:",
      ",",
      "$",
    );
    const name = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(""));
    const holds = fc.asyncProperty(fc.uniqueArray(name, { minLength: 1, maxLength: 20 }), async (names) => {
      const pool = names.map((each) => tool(each, names.join(" ")));
      for (const each of names) expect((await namesFor(pool, each))[0]).toBe(each);
    });
    await fc.assert(holds, { seed: 2, numRuns: 60 });
  });
});

describe("namespaces", () => {
  test.each(["work", "mcp__work", "mcp__work__*"])("%s gives its tools first", async (query) => {
    expect((await namesFor(tools, query)).slice(0, 2).sort()).toEqual([
      "mcp__work__book_room",
      "mcp__work__send_mail",
    ]);
  });

  test("a note names the tools that did not fit", async () => {
    const pool = numbered(10).map(({ name }) => tool(`crm.${name}`));
    const { tools: found, note } = await ask(new ToolSearch(pool), { query: "crm" });
    expect([...found.map(({ name }) => name), ...note.match(/crm\.\w+/g)]).toEqual(
      pool.map(({ name }) => name),
    );
  });

  test("naming one among keywords prefers its tools", async () => {
    const pool = [
      tool("disk.read_file", "Reads a file."),
      tool("drive.fetch_file", "Reads a file."),
      ...numbered(9).map(({ name }) => tool(`drive.${name}`)),
    ];
    expect((await namesFor(pool, "read a file from drive"))[0]).toBe("drive.fetch_file");
  });
});

describe("schemas", () => {
  const $defs = {
    used: { description: "aardvark", properties: { next: { $ref: "#/$defs/used" } } },
    unused: { description: "zebra" },
  };

  test("a definition counts only where it is used", async () => {
    const pool = [{ name: "a", parameters: { $defs, properties: { x: { $ref: "#/$defs/used" } } } }];
    expect(await namesFor(pool, "aardvark")).toEqual(["a"]);
    expect(await namesFor(pool, "zebra")).toEqual([]);
    expect(await namesFor([tool("b", "", { x: { $defs, $ref: "used" } })], "aardvark")).toEqual(["b"]);
  });

  test("any depth and any JSON is read", async () => {
    let deep = { description: "aardvark" };
    for (let depth = 0; depth < 20_000; depth++) deep = { items: [deep, deep] };
    const hidden = Object.defineProperty({ ...deep }, "toJSON", { value: () => ({}) });
    expect(await namesFor([{ name: "deep", parameters: hidden }], "aardvark")).toEqual(["deep"]);

    const holds = fc.asyncProperty(fc.jsonValue(), fc.string({ unit: "binary" }), async (value, text) => {
      const parameters = { properties: value, enum: value, items: value, $ref: text, $defs: value };
      expect(await namesFor([{ name: "odd", description: text, parameters }], `${text} odd`)).toEqual([
        "odd",
      ]);
    });
    await fc.assert(holds, { seed: 3 });
  });
});

// At this size, work that grew with the square of the length would run into the test's timeout.
test.each(["a", "A", "aB", "_", "a_", "a.", "1a", "a'", "天", "\u0323\u0301\u0334", "ab "])(
  "a huge run of %j is read",
  async (unit) => {
    const pool = [tool(`x${unit.repeat(50_000)}`, `${unit.repeat(200_000)} needle`), tool("other")];
    expect(await namesFor(pool, `${unit.repeat(30_000)} needle`)).toEqual([pool[0].name]);
  },
);

describe("tools with the same last name", () => {
  const rest = [
    ...["issues", "users", "teams", "gists", "pulls", "orgs", "keys", "apps"].map((name) =>
      tool(`${name}/list`),
    ),
    tool("search/labels"),
    tool("issues/list-labels-for-repo", "Lists a repository's labels."),
    ...Array.from({ length: 9 }, (_, at) => tool(`pulls/other-${at}`)),
    tool("pulls/merge", "Merges it."),
  ];

  test("two plain words are keywords, unless a comma makes them a list", async () => {
    expect((await namesFor(rest, "list labels")).slice(0, 2)).toContain("issues/list-labels-for-repo");
    expect((await namesFor(rest, "merge, labels")).slice(0, 2)).toEqual(["pulls/merge", "search/labels"]);
  });

  test("a query ranks the tools of a namespace in names", async () => {
    expect((await namesFor(rest, { names: ["pulls"], query: "merging it" }))[0]).toBe("pulls/merge");
  });
});

test.each([
  ["ordine", "Lo stato dell'ordine."],
  ["strasse", "Die Straße."],
  ["kullanici", "Kullanıcı."],
  ["grapql", "Runs GraphQL."],
])("%j finds %j", async (query, description) => {
  expect(await namesFor([tool("other"), tool("it", description)], query)).toEqual(["it"]);
});

test("a zod schema is searched and shown as JSON Schema", async () => {
  const parameters = z.object({ unit: z.enum(["kelvin"]) });
  const { tools } = await ask(new ToolSearch([{ name: "convert", parameters }]), { query: "kelvin" });
  expect(tools[0].parameters).toMatchObject({ properties: { unit: { enum: ["kelvin"] } } });
});
