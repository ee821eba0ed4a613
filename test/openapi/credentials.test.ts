import { beforeEach, describe, expect, test } from "bun:test";
import { json, mockApi, param, toolFor } from "./support";

const api = mockApi();
const other = mockApi();
const secrets = {
  headers: { Authorization: "Bearer s3cret", "X-Api-Key": "s3cret" },
  query: { key: "s3cret" },
};
const redirectOnce = (status, location) => {
  api.reply = () => (api.requests.length > 1 ? Response.json("moved") : Response.redirect(location, status));
};

beforeEach(() => {
  api.requests.length = other.requests.length = 0;
  api.reply = () => Response.json("here");
});

describe("the host's values", () => {
  test("are not in the signature, not required, and not replaced", async () => {
    const names = ["authorization", "x-api-key", "Host"];
    const parameters = [
      ...names.map((name) => param("header", name, { required: true })),
      param("query", "key", { required: true }),
    ];
    const tool = toolFor(api, "get /x", { parameters }, secrets);
    expect(JSON.stringify(tool)).not.toMatch(/s3cret|x-api-key|authorization/i);
    await tool.execute({ authorization: "mine", "x-api-key": "mine", Host: "mine", key: "mine" });
    expect(api.last.headers).toMatchObject({ authorization: "Bearer s3cret", "x-api-key": "s3cret" });
    expect(api.last.target).toBe("/x?key=s3cret");
    expect(JSON.stringify(api.last)).not.toContain("mine");
  });

  test("may come from the run's context, and still win", async () => {
    const headers = async ({ user }) => ({ "X-Tenant": user, cookie: "sid=1", unset: undefined });
    const parameters = [param("header", "x-tenant"), param("cookie", "sid"), param("cookie", "theme")];
    const input = { "x-tenant": "mine", sid: "mine", theme: "dark" };
    await toolFor(api, "get /x", { parameters }, { headers }).execute(input, { context: { user: "u1" } });
    expect(api.last.headers).toMatchObject({ "x-tenant": "u1", cookie: "sid=1; theme=dark" });
    expect(api.last.headers).not.toHaveProperty("unset");
  });

  test("cannot be replaced through the keys of an object", async () => {
    const baseUrl = `${api.url}?key=s3cret`;
    const tool = toolFor(api, "get /x", { parameters: [param("query", "filter")] }, { baseUrl });
    await expect(tool.execute({ filter: { key: "mine" } })).rejects.toThrow("cannot set key");
    await expect(tool.execute({ filter: { "key[]": "mine" } })).rejects.toThrow("cannot set key[]");
    await tool.execute({ filter: { a: 1 } });
    expect(api.last.target).toBe("/x?key=s3cret&a=1");
  });

  test("win over a cookie whose name is written with escapes", async () => {
    const headers = () => ({ cookie: "app:sid=1" });
    const tool = toolFor(api, "get /x", { parameters: [param("cookie", "app:sid")] }, { headers });
    await tool.execute({ "app:sid": "mine" });
    expect(api.last.headers.cookie).toBe("app:sid=1");
  });

  test("appear in no error", async () => {
    const fetch = (url) => Promise.reject(new Error(`Could not reach ${url}`));
    const failing = [{ ...secrets, fetch }, { headers: () => ({ "X-Key": "s3cret\nx" }) }];
    for (const options of failing) {
      const error = await toolFor(api, "get /x", {}, options)
        .execute()
        .catch((thrown) => thrown);
      expect(error.message).toMatch(/Could not reach|X-Key/);
      expect(error.message).not.toContain("s3cret");
    }
  });

  test("do not appear when a reply breaks off", async () => {
    const zipped = Bun.gzipSync("a".repeat(5000));
    const seen = Promise.withResolvers();
    async function* corrupt() {
      yield zipped.subarray(0, 12);
      await seen.promise;
      yield new Uint8Array(99).fill(255);
    }
    api.reply = () => new Response(corrupt(), { headers: { "content-encoding": "gzip" } });
    const watching = (url, init) => fetch(url, init).finally(seen.resolve);
    const tool = toolFor(api, "get /x", {}, { ...secrets, fetch: watching });
    const { message } = await tool.execute().catch((thrown) => thrown);
    expect(message).toContain("HTTP 200, but the reply broke off");
    expect(message).not.toContain("s3cret");
  });
});

describe("security schemes", () => {
  const securitySchemes = {
    header: { $ref: "#/components/x-shared/key" },
    query: { type: "apiKey", in: "query", name: "key" },
    cookie: { type: "apiKey", in: "cookie", name: "sid" },
    bearer: { type: "http", scheme: "BeArEr" },
    oauth: { type: "oauth2", flows: {} },
    openId: { type: "openIdConnect", openIdConnectUrl: `${other.url}/openid` },
    malformed: { type: "apiKey", in: "path", name: "id" },
  };
  const shared = { key: { type: "apiKey", in: "header", name: "X-Api-Key" } };
  const document = { security: [{ bearer: [] }], components: { securitySchemes, "x-shared": shared } };
  const anonymous = { headers: () => ({}) };

  test.each([[undefined], [[]], [[{}]], [[{ header: [], query: [] }]], [[{ oauth: [] }, { openId: [] }]]])(
    "with security %j, the host's values go as they are and nothing else is fetched",
    async (security) => {
      await toolFor(api, "get /x", { security }, secrets, document).execute();
      expect(api.requests).toMatchObject([
        { target: "/x?key=s3cret", headers: { authorization: "Bearer s3cret", "x-api-key": "s3cret" } },
      ]);
      expect(other.requests).toEqual([]);
    },
  );

  test("a headers function owns the header and cookie keys, even when it gives none", async () => {
    const parameters = [param("header", "x-api-key"), param("cookie", "sid"), param("query", "key")];
    const tool = toolFor(api, "get /{id}", { parameters }, anonymous, document);
    await tool.execute({ id: 1, "x-api-key": "mine", sid: "mine", key: "k" });
    expect(api.last.target).toBe("/1?key=k");
    expect(JSON.stringify(api.last)).not.toContain("mine");
  });

  test("an object's key cannot stand in for a cookie key", async () => {
    const tool = toolFor(api, "get /x", { parameters: [param("cookie", "prefs")] }, anonymous, document);
    await expect(tool.execute({ prefs: { sid: "mine" } })).rejects.toThrow("cannot set sid");
  });
});

test("an error that quotes the host's credentials does not pass them on", async () => {
  api.reply = ({ url, headers }) =>
    Response.json({ url, got: [headers.get("x-sign"), headers.get("x-key")] }, { status: 401 });
  const options = { query: { api_key: "s3cret" }, headers: () => ({ "X-Sign": "0123456789abcdef" }) };
  const tool = toolFor(api, "get /x", { parameters: [param("header", "X-Key")] }, options);
  const error = await tool.execute({ "X-Key": "mine" }).catch((error) => error);
  expect(error.body).toEqual({ url: `${api.url}/x?api_key=[hidden]`, got: ["[hidden]", "mine"] });
  expect(error.message).toContain(JSON.stringify(error.body));
  api.reply = () => Response.json({ ok: true });
});

test("the host's value for a declared header is hidden too, and its plain settings are not", async () => {
  const headers = () => ({
    "X-Key": "sk-1234",
    "X-Version": "2024-11-20.acacia",
    Authorization: `Basic ${btoa("a:admin")}`,
  });
  api.reply = () =>
    Response.json({ "sk-1234": "admin", code: "admin_required", use: "2024-11-20.acacia" }, { status: 403 });
  const tool = toolFor(api, "get /x", { parameters: [param("header", "X-Key")] }, { headers });
  const { body } = await tool.execute().catch((error) => error);
  expect(body).toEqual({ "[hidden]": "[hidden]", code: "admin_required", use: "2024-11-20.acacia" });
  api.reply = () => Response.json({ ok: true });
});

test.each([
  ["swordfish", '{"m":"no:\\nswordfish"}', "no:\n[hidden]"],
  ["pä+ss-99", '{"m":"\\u0022p\\u00e4\\u002Bss-99\\u0022"}', '"[hidden]"'],
  ["12345678", '{"m":12345678}', "[hidden]"],
])("the key %s is hidden however JSON writes it", async (key, reply, m) => {
  api.reply = () => new Response(reply, { status: 401 });
  const { body, message } = await toolFor(api, "get /x", {}, { query: { key } })
    .execute()
    .catch((error) => error);
  expect([body, message]).toEqual([{ m }, `GET /x failed with HTTP 401: ${JSON.stringify({ m })}`]);
  api.reply = () => Response.json({ ok: true });
});

test.each([
  [{ query: { key: "a b+c~1" } }, "?key=a+b%2Bc%7E1", "?key=[hidden]"],
  [{ query: { key: "sk-123" } }, '{"m":"sk-123","m":1}', '{"m":"[hidden]","m":1}'],
  [{ headers: { "x-auth": '{"sig":"9f8e7d"}' } }, '{"got":{"sig":"9f8e7d"}}', '{"got":[hidden]}'],
  [{ query: { key: "test" } }, '{"latest":"test"}', '{"latest":"[hidden]"}'],
  [{ headers: { tenant: "organization" } }, "organization_not_found", "organization_not_found"],
])("with %j, the error %s reads %s", async (options, reply, shown) => {
  api.reply = () => new Response(reply, { status: 401 });
  const { message } = await toolFor(api, "get /x", {}, options)
    .execute()
    .catch((error) => error);
  expect(message).toBe(`GET /x failed with HTTP 401: ${shown}`);
  api.reply = () => Response.json({ ok: true });
});

test("an error that is too deep to walk keeps its status, and hides the key", async () => {
  api.reply = () => new Response(`["sk-123",${"[".repeat(40_000)}${"]".repeat(40_001)}`, { status: 401 });
  const { status, message } = await toolFor(api, "get /x", {}, { query: { key: "sk-123" } })
    .execute()
    .catch((error) => error);
  expect([status, message]).toEqual([401, expect.stringContaining('["[hidden]",')]);
  api.reply = () => Response.json({ ok: true });
});

describe("redirects", () => {
  test("within the origin keep the credentials", async () => {
    redirectOnce(301, "/new");
    expect(await toolFor(api, "get /x", {}, secrets).execute()).toBe("moved");
    expect(api.last).toMatchObject({ target: "/new?key=s3cret", headers: { "x-api-key": "s3cret" } });
  });

  test.each([
    [303, "GET", ""],
    [302, "GET", ""],
    [301, "POST", "1"],
    [307, "POST", "1"],
  ])("%d turns a POST into %s", async (status, method, text) => {
    redirectOnce(status, "/new");
    await toolFor(api, "post /x", { requestBody: json({}) }).execute({ body: 1 });
    expect(api.last).toMatchObject({ target: "/new", method, text });
  });

  test("to another origin leave the credentials behind, also on the way back", async () => {
    redirectOnce(302, `${other.url}/file?sig=a%20b&key=s3cret`);
    other.reply = () => Response.redirect(`${api.url}/admin`, 302);
    expect(await toolFor(api, "get /x", {}, secrets).execute()).toBe("moved");
    expect(other.last.target).toBe("/file?sig=a%20b");
    expect(JSON.stringify([other.last, api.last])).not.toContain("s3cret");
  });

  test.each([
    "/x?page=2&key=s3cret#top",
    '{"to":"/x?key=s3cret"}',
    "%2Fx%3Fkey%3Ds3cret",
    "/x?p=two+words",
    "key=s3cret&page=2",
  ])("to another origin leave behind a return address that holds the key: %s", async (back) => {
    redirectOnce(302, `${other.url}/login?next=${encodeURIComponent(back)}&via=%2Fx%3Fv%3D2`);
    await toolFor(api, "get /x", {}, { query: { key: "s3cret", p: "two words", v: "2" } }).execute();
    expect(other.last.target).toBe("/login?via=%2Fx%3Fv%3D2");
  });

  test("are read as UTF-8", async () => {
    const location = Buffer.from("/café?q=é").toString("latin1");
    api.reply = () =>
      api.requests.length > 1 ? Response.json(1) : new Response("", { status: 302, headers: { location } });
    await toolFor(api, "get /x").execute();
    expect(api.last.target).toBe("/caf%C3%A9?q=%C3%A9");
  });

  test("take neither a write nor the host's own fetch to another origin, unless allowed", async () => {
    api.reply = () => Response.redirect(other.url, 307);
    other.reply = () => Response.json("there");
    await expect(toolFor(api, "post /x").execute()).rejects.toThrow("another origin");
    await expect(toolFor(api, "get /x", {}, { fetch }).execute()).rejects.toThrow("another origin");
    for (const followRedirect of [() => false, async () => false])
      await expect(toolFor(api, "get /x", {}, { followRedirect }).execute()).rejects.toThrow("307");
    expect(other.requests).toEqual([]);
    const followRedirect = (to) => to.origin === other.url;
    expect(await toolFor(api, "post /x", {}, { fetch, followRedirect }).execute()).toBe("there");
  });

  test("lead only to http", async () => {
    redirectOnce(302, "data:text/plain,hello");
    await expect(toolFor(api, "get /x").execute()).rejects.toThrow("no http URL");
  });

  test("stop after ten", async () => {
    const after = (count) => {
      api.requests.length = 0;
      api.reply = () => (api.requests.length > count ? Response.json("end") : Response.redirect("/x", 302));
      return toolFor(api, "get /x").execute();
    };
    expect(await after(10)).toBe("end");
    await expect(after(11)).rejects.toThrow("more than 10 times");
  });
});
