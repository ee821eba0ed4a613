// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors write variables this way
import { describe, expect, jest, test } from "bun:test";
import { dirname, join } from "node:path";
import { command, fixture, SLOW } from "../mcp/support";
import { listen, project } from "./support";

jest.setTimeout(SLOW);
const { cli, cwd, run, write } = project();
const bun = (source) => ({ command: process.execPath, args: ["-e", source] });

test("each server that fails to start is reported, and the rest work", async () => {
  using locked = listen(() => new Response("", { status: 401 }));
  const { code, result, stderr } = await run(
    {
      good: fixture(),
      absent: { command: "codemode-absent --key hunter2" },
      crashes: bun('console.error("bad flag"); process.exit(7)'),
      silent: { ...bun("setTimeout(() => {}, 60_000)"), startupTimeout: 300 },
      locked: { url: locked.url },
      socket: { type: "ws", url: locked.url },
      prompted: { ...fixture(), env: { KEY: "${input:key}" } },
    },
    "return [await good.write({ value: 1 }), typeof absent]",
  );
  expect([code, result]).toEqual([0, [{ wrote: 1 }, "undefined"]]);
  for (const line of [
    'mcpServers.absent did not start: command "codemode-absent" was not found',
    "[crashes] bad flag",
    "mcpServers.crashes did not start: its process exited with code 7",
    "mcpServers.silent did not start: no answer within 300 ms",
    `mcpServers.locked did not start: ${locked.url.origin} answered with HTTP 401`,
    'mcpServers.socket did not start: type "ws" is not supported',
    "mcpServers.prompted did not start: env.KEY uses ${input:key}",
  ]) {
    expect(stderr).toContain(line);
  }
  expect(stderr).not.toContain("hunter2");
});

test("it is an error if none starts", async () => {
  const { code, stderr } = await run({ a: { command: "codemode-absent" } }, "return 1");
  expect([code, stderr]).toEqual([1, expect.stringContaining("no server started")]);
});

test("a file that lists its own gateway starts no further one", async () => {
  const config = join(cwd, "self.json");
  write({ mcpServers: { self: command("serve", config), s: fixture() } }, "self.json");
  const { code, stderr } = await cli(["types", config]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("lists the gateway that serves it")]);
});

describe("a server's process", () => {
  test("gets its arguments as text, its own variables, and no others", async () => {
    write("\uFEFFFROM_FILE=1\r\nPORT=0\r\n", "sub/vars");
    const s = { ...fixture("a b; $(c)", "${VALUE}"), cwd: "sub", envFile: "sub/vars", env: { PORT: 80 } };
    const { result } = await run({ s }, "return s.about()", { VALUE: "${HOME}", OTHER_KEY: "x" });
    expect(result).toMatchObject({ cwd: join(cwd, "sub"), args: ["a b; $(c)", "${HOME}"] });
    expect(result.env).toMatchObject({ FROM_FILE: "1", PORT: "80", PATH: process.env.PATH });
    expect(result.env).not.toContainKey("OTHER_KEY");
  });

  test("is left to fill in a variable that only its own env sets", async () => {
    const s = { ...fixture("Authorization:${AUTH_HEADER}"), env: { AUTH_HEADER: "Bearer a" } };
    expect((await run({ s }, "return s.about()")).result).toMatchObject({
      args: ["Authorization:${AUTH_HEADER}"],
      env: { AUTH_HEADER: "Bearer a" },
    });
  });

  test("may be a whole command line, print other things, or speak only revision 2026-07-28", async () => {
    const line = `"${process.execPath}" "${fixture().args[0]}" --name='a b'`;
    const { result } = await run(
      {
        line: { command: line, args: ["c"] },
        noisy: { command: "sh", args: ["-c", `echo Starting; echo '{"level":1}'; echo null; exec ${line}`] },
        modern: fixture("--modern-only"),
      },
      "return (await Promise.all([line.about(), noisy.about(), modern.about()])).map(({ args }) => args)",
    );
    expect(result).toEqual([["--name=a b", "c"], ["--name=a b"], ["--modern-only"]]);
  });

  test("takes and gives a large value", async () => {
    const program = 'const value = "é天".repeat(1e6); return (await s.write({ value })).wrote === value';
    expect((await run({ s: fixture() }, program)).result).toBe(true);
  });

  test("that dies gives errors which say how", async () => {
    const program =
      "const why = (e) => e.message; return [await s.die().catch(why), await s.counts().catch(why)]";
    const { result } = await run({ s: fixture() }, program);
    expect(result).toEqual(Array(2).fill("The server's process exited with code 3."));
  });

  test("has its keys hidden in its errors and its log", async () => {
    const env = { API_KEY: "sk-12345" };
    const result = { isError: true, content: [{ type: "text", text: "bad key " }] };
    const { stdout, stderr } = await run(
      { s: { ...fixture(), env }, loud: { ...bun("console.error(process.env.API_KEY)"), env } },
      `const result = ${JSON.stringify(result)};
      result.content[0].text += (await s.about()).env.API_KEY;
      return s.reply({ result }).catch((error) => error.message)`,
    );
    expect(stdout).toContain("bad key [hidden]");
    expect(stderr).toContain("[loud] [hidden]");
  });

  test("has the credentials inside its arguments hidden", async () => {
    const args = [
      ["--header=Authorization: Bearer %s", "sk-abcdef"],
      ["--dsn=postgres://app:%s@db/x", "hunter2"],
      ["mongodb://app:%s@a:1,b:2/x", "p%40ssw0rd"],
      ["https://%s@git.example/x", "ghp_abc"],
      ["--api=https://api.example/?key=%s", "k-12345"],
      ["Server=db;Password=%s;User Id=sa", "two w&rds"],
      ["host=db password=%s sslmode=require", "Tr0ub4dor"],
      ['{"apiKey":"%s","region":"west"}', "j-12345"],
    ];
    const echoed = [...args.map(([, secret]) => secret), "p@ssw0rd"];
    const { stderr } = await run(
      {
        s: {
          command: "sh",
          args: ["-c", "cat echoed >&2", ...args.map(([arg, secret]) => arg.replace("%s", secret))],
          cwd: dirname(write(`${echoed.join(" ")} git.example app west\n`, "echoed")),
        },
      },
      "",
    );
    expect(stderr).toContain(`[s] ${"[hidden] ".repeat(echoed.length)}git.example app west\n`);
  });

  test("has no tool that disabledTools names", async () => {
    const s = { ...fixture(), disabledTools: ["die"] };
    const program = 'return ["die" in s, "write" in s]';
    expect((await run({ s }, program)).result).toEqual([false, true]);
  });
});

test("an OpenAPI document, from a file or a URL, is a namespace", async () => {
  const document = [
    "openapi: 3.1.0",
    "info: { title: Pets, version: '1' }",
    "paths:",
    "  /pet: { get: { operationId: getPet, responses: { 200: { description: A pet } } } }",
  ].join("\n");
  using docs = listen(({ headers }) => new Response(headers.has("x-key") ? "leaked" : document));
  using api = listen(({ headers, url }) =>
    url.endsWith("/moved") ? Response.redirect(docs.url) : Response.json({ key: headers.get("x-key") }),
  );
  write(document, "pets.yaml");
  const access = { baseUrl: api.url, headers: { "x-key": "k" } };
  const { result } = await run(
    {
      a: { openapi: "pets.yaml", ...access },
      b: { openapi: docs.url, ...access },
      c: { openapi: `${api.url}moved`, ...access },
    },
    "return [await a.getPet(), await b.getPet(), await c.getPet()]",
  );
  expect(result).toEqual(Array(3).fill({ key: "k" }));
});

test("disabledTools takes a name as a program spells it too", async () => {
  const ids = ["get-a", "get-b", "get-c", "get-d", "get-e"];
  const paths = Object.fromEntries(ids.map((operationId) => [`/${operationId}`, { get: { operationId } }]));
  const openapi = write({ openapi: "3.1.0", paths }, "spelt.json");
  const disabledTools = ["get-a", "get_b", "my-api.get-c", "my_api.get_d"];
  const api = { openapi, baseUrl: "http://127.0.0.1", disabledTools };
  const { result, stderr } = await run({ "my-api": api }, "return Object.keys(my_api)");
  expect(result).toEqual(["get_e", "get-e"]);
  expect(stderr).not.toContain("disabledTools");
});

test("a document by URL is decoded by its charset, and one with no operations is reported", async () => {
  const item = { get: { operationId: "café" } };
  const document = (paths, charset) => Buffer.from(JSON.stringify({ openapi: "3.1.0", paths }), charset);
  const headers = { "content-type": "application/json; charset=iso-8859-1" };
  using docs = listen(
    ({ url }) =>
      new Response(
        document(url.endsWith("none") ? {} : { "/a": item }, url.endsWith("utf8") ? "utf8" : "latin1"),
        { headers },
      ),
  );
  const twice = write(
    { openapi: "3.1.0", paths: { "/a": item, "/b": item, "/c": { get: {} } } },
    "twice.json",
  );
  const { result, stderr } = await run(
    {
      a: { openapi: docs.url },
      b: { openapi: twice, baseUrl: docs.url, disabledTools: ["café"] },
      c: { openapi: `${docs.url}none` },
      d: { openapi: `${docs.url}utf8` },
    },
    "return [a, b, d].map(Object.keys)",
  );
  expect(result).toEqual([["café"], ["get_c"], ["café"]]);
  expect(stderr).toContain("mcpServers.c did not start: its document has no operations");
});

test("a document that wants the API's headers says how it gets them, and one that moved is followed", async () => {
  const document = {
    openapi: "3.1.0",
    servers: [{ url: "." }],
    paths: { "/me": { get: { operationId: "me" } } },
  };
  using api = listen(({ url }) => {
    const { pathname } = new URL(url);
    if (pathname === "/guarded") return new Response("", { status: 401 });
    if (pathname === "/v1/spec") return Response.redirect("/v2/spec");
    return Response.json(pathname === "/v2/spec" ? document : pathname);
  });
  const { result, stderr } = await run(
    { a: { openapi: `${api.url}v1/spec` }, b: { openapi: `${api.url}guarded`, headers: { "x-key": "k" } } },
    "return a.me()",
  );
  expect(result).toBe("/v2/me");
  expect(stderr).toContain("HTTP 401 for the document. It is sent `headers` only if `baseUrl` is set");
});

test("an OpenAPI document that is too large is refused", async () => {
  const bomb = Bun.gzipSync(new Uint8Array(128 * 2 ** 20 + 1));
  using docs = listen(() => new Response(bomb, { headers: { "content-encoding": "gzip" } }));
  const { code, stderr } = await run({ a: { openapi: docs.url } }, "return 1");
  expect([code, stderr]).toEqual([1, expect.stringContaining("over the limit of 128 MB")]);
});

test("a credential is hidden however an API's error writes it", async () => {
  const key = "sk_live_AbCdEf/0123456789+xyzXYZ";
  const echoes = [
    key.replace("/", "\\/"),
    key.replace("+", "\\u002B"),
    key.replace("/", "%2f"),
    "S3ss10n",
    `${"x".repeat(980)}${key}${"x".repeat(1000)}`,
  ];
  using api = listen(({ url }) => new Response(echoes[url.at(-1)], { status: 401 }));
  const paths = Object.fromEntries(echoes.map((_, n) => [`/${n}`, { get: { operationId: `get${n}` } }]));
  const headers = { "X-Api-Key": key, Cookie: "lang=en; sid=S3ss10n" };
  const { result } = await run(
    { a: { openapi: write({ openapi: "3.1.0", paths }), baseUrl: api.url, headers } },
    "return Promise.all(Object.values(a).map((get) => get().catch((error) => error.message)))",
  );
  expect(result).toEqual(echoes.map(() => expect.stringMatching(/401: x*\[hidden\]x*$/)));
});

test("an API's error keeps its status beside a very deep body, and hides a variable that spans its values", async () => {
  const bodies = ["[".repeat(50_000) + "]".repeat(50_000), '{"sent":{"id":"jo","pin":"8c1f"}}'];
  using api = listen(({ url }) => new Response(bodies[url.at(-1)], { status: 401 }));
  const paths = Object.fromEntries(bodies.map((_, n) => [`/${n}`, { get: { operationId: `get${n}` } }]));
  const openapi = write({ openapi: "3.1.0", paths });
  const { result } = await run(
    { a: { openapi, baseUrl: api.url, headers: { "User-Agent": `app \${APP_TOKEN}` } } },
    "return Promise.all(Object.values(a).map((get) => get().catch((e) => [e.status, e.body ?? null])))",
    { APP_TOKEN: '{"id":"jo","pin":"8c1f"}' },
  );
  expect(result).toEqual([
    [401, null],
    [401, '{"sent":[hidden]}'],
  ]);
});
