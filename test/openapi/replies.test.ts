import { describe, expect, test } from "bun:test";
import { ToolImage } from "../../src";
import { HttpError } from "../../src/sources/openapi";
import { integer, json, mockApi, object, string, toolFor } from "./support";

const api = mockApi();

describe("replies", () => {
  const call = (reply, operation, options) => {
    api.reply = reply;
    return toolFor(api, "get /x", operation, options).execute();
  };
  const typed = (body, type, status) => () =>
    new Response(body, { status, headers: { "content-type": type } });

  test.each([
    ["application/vnd.api+json", '\ufeff{"a":1}', { a: 1 }],
    [
      "application/json",
      '[9007199254740993,1.5e300,"9007199254740993"]',
      [2n ** 53n + 1n, 1.5e300, "9007199254740993"],
    ],
    ["application/json", "not json", "not json"],
    ["application/json", "", null],
    ["text/plain", "42", "42"],
    ["text/csv; charset=iso-8859-1", Uint8Array.of(0xe9), "é"],
    ["application/json; charset=utf8mb4", '["é"]', ["é"]],
    ["application/pdf;charset=UTF-8", Uint8Array.of(37, 255), Uint8Array.of(37, 255)],
    ["application/octet-stream;charset=UTF-8", Uint8Array.of(80, 255), Uint8Array.of(80, 255)],
    ["application/pdf;charset=UTF-8", "%", Uint8Array.of(37)],
    ["application/octet-stream;charset=UTF-8", "P", Uint8Array.of(80)],
    ["application/x-sh; charset=utf-8", "é", "é"],
    ["application/zip; charset=utf-8", Uint8Array.of(80, 255), Uint8Array.of(80, 255)],
    ["text/csv", Buffer.from("\ufeffa,b", "utf16le"), "a,b"],
    ["application/json; charset=utf-16", Buffer.from("\ufeff[1]", "utf16le").swap16(), [1]],
    ["text/csv; charset=iso-8859-1", "\ufeffé", "é"],
    ["application/pdf", Uint8Array.of(0, 255), Uint8Array.of(0, 255)],
  ])("%s %p", async (type, body, expected) => {
    expect(await call(typed(body, type))).toEqual(expected);
  });

  test("JSON that the server calls text is read as the document says", async () => {
    expect(await call(typed("[1]", "text/plain"), { responses: { 200: json({}) } })).toEqual([1]);
    expect(api.last.headers.accept).toBe("application/json");
  });

  test("so is JSON that it calls bytes, while other bytes stay bytes", async () => {
    const read = (body) => call(typed(body, "application/octet-stream"), { responses: { 200: json({}) } });
    expect(await read("[1]")).toEqual([1]);
    expect(await read(Uint8Array.of(255))).toEqual(Uint8Array.of(255));
  });

  test.each([
    ["application/json", string, "1.10", "1.10"],
    ["application/json", { anyOf: [string, { type: "null" }] }, "true", "true"],
    ["application/json", string, '"a"', "a"],
    ["*/*", string, '"a"', '"a"'],
    ["*/*", undefined, "1.10", "1.10"],
    ["*/*", object({ a: integer }), '{"a":1}', { a: 1 }],
  ])("plain text is read as the declared %s %j: %s", async (type, schema, body, expected) => {
    const responses = { 200: { content: { [type]: { schema } } } };
    expect(await call(typed(body, "text/plain"), { responses })).toEqual(expected);
  });

  test.each([
    ...["x-amz-json-1.1", "jwt", "x-pem-file", "toml", "jsonlines", "json-seq"].map((type) => [
      type,
      type,
      "a",
    ]),
    ["x-sh", "x-sh", Uint8Array.of(97)],
    ["octet-stream", "x-pem-file", Uint8Array.of(97)],
  ])("a reply declared as %s and sent as %s fits the signature", async (declared, sent, expected) => {
    api.reply = typed("a", `application/${sent}; charset=utf-8`);
    const tool = toolFor(api, "get /x", {
      responses: { 200: { content: { [`application/${declared}`]: {} } } },
    });
    expect(tool.tsSignature).toContain(expected === "a" ? "Promise<string>" : "Promise<Uint8Array>");
    expect(await tool.execute()).toEqual(expected);
  });

  test.each(["错误".repeat(1500), `{"error":"${"参数错误，".repeat(600)}"}`, `error=${"a+b+".repeat(900)}`])(
    "a long failure with no spaces keeps its start: %#",
    async (text) => {
      const error = await call(typed(text, "text/plain", 400)).catch((thrown) => thrown);
      expect(error.message).toContain(text.slice(0, 1000));
    },
  );

  test("no content is null, and a picture is an image", async () => {
    expect(await call(() => new Response(null, { status: 204 }))).toBeNull();
    expect(await call(typed(Uint8Array.of(1), "image/png"))).toBeInstanceOf(ToolImage);
  });

  test("a picture is bytes where the signature says so", async () => {
    const responses = { 200: { content: { "application/octet-stream": {} } } };
    expect(await call(typed(Uint8Array.of(137), "image/png"), { responses })).toEqual(Uint8Array.of(137));
  });

  test.each([
    "application/x-amz-json-1.1",
    "application/x-json",
    "text/javascript",
    "binary/octet-stream",
    "",
  ])("declared JSON is parsed under the label %j", async (label) => {
    expect(await call(typed('{"a":1}', label), { responses: { 200: json(object({})) } })).toEqual({ a: 1 });
  });

  test("a failure whose body cannot be read keeps its status", async () => {
    const reply = () => new Response("plain", { status: 429, headers: { "content-encoding": "gzip" } });
    await expect(call(reply)).rejects.toMatchObject({ name: "HttpError", status: 429 });
  });

  test("a failure throws its status and body", async () => {
    const error = await call(typed('{"message":"gone"}', "application/json", 404)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(HttpError);
    expect(error).toMatchObject({ status: 404, body: { message: "gone" } });
    expect(error.message).toBe('GET /x failed with HTTP 404: {"message":"gone"}');
  });

  test("a huge failure keeps its status and a short message", async () => {
    const reply = typed("x".repeat(1e5), "text/html", 500);
    const error = await call(reply, {}, { maxBodyBytes: 5000 }).catch((thrown) => thrown);
    expect(error.status).toBe(500);
    expect(error.message.length).toBeLessThan(2100);
  });

  test.each([
    [`${"x ".repeat(995)}sk_live_0123456789 more`, {}],
    [`{"padding":"${"x".repeat(1970)}","key":"sk_live_0123456789"}`, {}],
    [`${"x".repeat(1990)}sk_live_0123456789`, {}],
    ["bad key sk_live_0123456789", { maxBodyBytes: 20 }],
  ])("a failure that is cut short keeps no part of a token: %#", async (text, options) => {
    const error = await call(typed(text, "text/plain", 401), {}, options).catch((thrown) => thrown);
    expect(error.message).not.toContain("sk_");
    expect(error.message).toEndWith("…");
    expect(JSON.stringify(error.body)).not.toMatch(/sk_(?!live_0123456789)/);
  });

  test("a reply may be as large as the limit, and no larger, however it is sent", async () => {
    const options = { maxBodyBytes: 1000 };
    expect(await call(typed("a".repeat(1000), "text/plain"), {}, options)).toHaveLength(1000);
    const zipped = () =>
      new Response(Bun.gzipSync("a".repeat(1e6)), { headers: { "content-encoding": "gzip" } });
    const endless = () =>
      new Response(new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(1001)) }));
    for (const reply of [typed("a".repeat(1001), "text/plain"), zipped, endless]) {
      await expect(call(reply, {}, options)).rejects.toThrow("over the limit of 1000 bytes");
    }
  });

  test("the abort signal ends a reply that is still arriving", async () => {
    const controller = new AbortController();
    api.reply = () => new Response(new ReadableStream({ start: (stream) => stream.enqueue("a") }));
    const aborting = (url, init) =>
      fetch(url, init).finally(() => setImmediate(() => controller.abort(new Error("stop"))));
    const tool = toolFor(api, "get /x", {}, { fetch: aborting });
    await expect(tool.execute({}, { signal: controller.signal })).rejects.toThrow("stop");
  });

  test("the abort signal ends the request", async () => {
    const controller = new AbortController();
    const hungUp = Promise.withResolvers();
    api.reply = ({ signal }) => {
      signal.addEventListener("abort", () => hungUp.resolve(new Response()));
      controller.abort(new Error("stop"));
      return hungUp.promise;
    };
    await expect(toolFor(api, "get /x").execute({}, { signal: controller.signal })).rejects.toThrow("stop");
    await hungUp.promise;
  });
});

test("a web page in place of the declared JSON is an error, and JSON labelled as one is parsed", async () => {
  const html = (text) => () => new Response(text, { headers: { "content-type": "text/html" } });
  const declaring = (response) => toolFor(api, "get /x", { responses: { 200: response } });
  const page = "<!DOCTYPE html><title>Sign in</title>";
  api.reply = html(page);
  await expect(declaring(json({ type: "array" })).execute()).rejects.toThrow("a web page");
  expect(await declaring({ content: { "text/html": {} } }).execute()).toBe(page);
  for (const response of [{}, json({}), json({ type: "string" })])
    expect(await declaring(response).execute()).toBe(page);
  api.reply = html("[1]");
  expect(await declaring(json({ type: "array" })).execute()).toEqual([1]);
  api.reply = html("Created");
  expect(await declaring(json({ type: "array" })).execute()).toBe("Created");
});

describe("a download", () => {
  const [pdf, latin1] = [Uint8Array.of(37, 80, 226, 227), Uint8Array.of(74, 246)];
  const attachment = { "content-disposition": 'attachment; filename="a"' };
  const anyJson = json({});
  const file = { content: { "*/*": { schema: { type: "string", format: "binary" } } } };

  test.each([
    ["with no label", anyJson, {}, pdf, pdf],
    [
      "that is not the UTF-8 of its label",
      anyJson,
      { "content-type": "text/csv; charset=utf-8" },
      latin1,
      latin1,
    ],
    [
      "that is declared as text",
      { content: { "text/csv": {} } },
      { "content-type": "text/csv" },
      latin1,
      "J\ufffd",
    ],
    [
      "that is declared as text, and labelled as bytes",
      { content: { "text/csv": {} } },
      { ...attachment, "content-type": "application/octet-stream" },
      "a,é",
      "a,é",
    ],
    [
      "of a string whose schema has a stray keyword",
      json({ type: "string", items: {} }),
      { "content-type": "text/plain" },
      "1.10",
      "1.10",
    ],
    ["of text that reads as JSON", anyJson, { ...attachment, "content-type": "text/plain" }, "1.10", "1.10"],
    [
      "of bytes that read as JSON",
      anyJson,
      { ...attachment, "content-type": "application/octet-stream" },
      "1",
      Uint8Array.of(49),
    ],
    [
      "of JSON that is declared as a file",
      file,
      { ...attachment, "content-type": "application/json" },
      "1",
      Uint8Array.of(49),
    ],
    ["of JSON", anyJson, { ...attachment, "content-type": "application/json" }, "[1]", [1]],
    [
      "of the declared JSON",
      json({ type: "array" }),
      { ...attachment, "content-type": "text/plain" },
      "[1]",
      [1],
    ],
  ])("%s", async (_, response, headers, body, expected) => {
    const fetch = async () => new Response(Buffer.from(body), { headers });
    expect(await toolFor(api, "get /x", { responses: { 200: response } }, { fetch }).execute()).toEqual(
      expected,
    );
  });
});

test("an attachment of declared JSON is parsed, also beside a reply with no body", async () => {
  const headers = { "content-disposition": "attachment", "content-type": "application/octet-stream" };
  api.reply = () => new Response("[1]", { headers });
  const responses = { 200: json({ items: integer }), 202: {} };
  expect(await toolFor(api, "get /x", { responses }).execute()).toEqual([1]);
});

test("a reply is read by what the document declares for its status", async () => {
  const headers = { "content-disposition": "attachment", "content-type": "application/octet-stream" };
  const responses = { 200: { content: { "application/octet-stream": {} } }, 202: json(integer) };
  const resultAt = (status) => {
    api.reply = () => new Response("12", { status, headers });
    return toolFor(api, "get /x", { responses }).execute();
  };
  expect(await resultAt(200)).toEqual(Uint8Array.of(49, 50));
  expect(await resultAt(202)).toBe(12);
});

test("a redirect to a sign-in page is an error, and one to another page is not", async () => {
  const page = "<!DOCTYPE html><title>Hello</title>";
  const postVia = (path, route = "/x", operation = {}) => {
    api.reply = ({ url }) =>
      url.endsWith("/x")
        ? Response.redirect(path, 302)
        : new Response(page, { headers: { "content-type": "text/html" } });
    return toolFor(api, `post ${route}`, operation).execute(route.includes("{") ? { login: "a" } : {});
  };
  for (const path of [
    "/login",
    "/users/sign_in?next=x",
    "/Account/Login",
    "/u/login/identifier",
    "/login;jsessionid=1",
    "/wp-login.php",
  ])
    await expect(postVia(path)).rejects.toThrow("a sign-in page");
  await expect(postVia("/login", "/users/{login}/x")).rejects.toThrow("a sign-in page");
  for (const path of ["/orders/7", "/docs/configure-sso/"]) expect(await postVia(path)).toBe(page);
  const givesPage = { responses: { 200: { content: { "text/html": {} } } } };
  expect(await postVia("/docs/sso/setup", "/x", givesPage)).toBe(page);
  await expect(postVia("/u/login/", "/x", givesPage)).rejects.toThrow("a sign-in page");
  expect(await postVia("/login", "/logout/x")).toBe(page);
});
