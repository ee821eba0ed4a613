import { describe, expect, test } from "bun:test";
import { ToolImage } from "../../src";
import { HttpError } from "../../src/sources/openapi";
import { integer, json, mockApi, object, ref, string, toolFor } from "./support";

const api = mockApi();
const binary = { type: "string", format: "binary" };
const sending = (content, options, rest) =>
  toolFor(api, "post /x", { requestBody: { content } }, options, rest);

describe("requests", () => {
  test("JSON is chosen, and holds only what was given", async () => {
    const schema = object({ name: string, private: { type: "boolean", default: false }, id: integer });
    const tool = sending({ "application/xml": { schema }, "application/merge-patch+json": { schema } });
    await tool.execute({ body: { name: "a", id: 2n ** 60n, gone: undefined } });
    expect(api.last.text).toBe('{"name":"a","id":1152921504606846976}');
    expect(api.last.headers["content-type"]).toBe("application/merge-patch+json");
  });

  test("a required property is required, though it has a default", async () => {
    const tool = sending(json(object({ kind: { ...string, default: "a" } }, ["kind"])).content);
    await expect(tool.execute({ body: {} })).rejects.toThrow("kind");
  });

  const Kind = { ...string, default: "a" };
  const defaults = { components: { schemas: { Kind, Base: object({ kind: { ...Kind } }) } } };
  test.each([
    object({ kind: ref("Kind") }, ["kind"]),
    object({ kind: { allOf: [ref("Kind")] } }, ["kind"]),
    { allOf: [ref("Base"), { required: ["kind"] }] },
  ])("so is one whose default lies in another schema: %j", async (schema) => {
    const tool = sending(json(schema).content, {}, defaults);
    expect(tool.tsSignature).toContain(" kind: ");
    await expect(tool.execute({ body: {} })).rejects.toThrow("kind");
  });

  test("optional uses keep a default that a required one shares", () => {
    const strict = { allOf: [ref("Base"), { required: ["kind"] }] };
    const schema = object({ must: ref("Kind"), may: ref("Kind"), strict, base: ref("Base") }, ["must"]);
    const { tsSignature } = sending(json(schema).content, {}, defaults);
    expect(tsSignature).toContain("must: string");
    expect(tsSignature).toMatch(/may\?: string.*default "a"/);
    expect(tsSignature).toMatch(/kind\?: string.*default "a"/);
  });

  test("an undefined item goes as null, and a match as its items", async () => {
    const rows = { type: "array", items: { type: "array", items: { ...string, nullable: true } } };
    await sending(json(rows).content).execute({ body: [["a", undefined], "ab".match(/a(b)/)] });
    expect(api.last.text).toBe('[["a",null],["ab","b"]]');
  });

  test("a required parameter keeps a default that it shares with such a property", async () => {
    const parameters = [{ in: "query", name: "kind", required: true, schema: ref("Kind") }];
    const requestBody = json(object({ kind: ref("Kind") }, ["kind"]));
    await toolFor(api, "post /x", { parameters, requestBody }, {}, defaults).execute({ body: { kind: "b" } });
    expect(api.last.target).toBe("/x?kind=a");
  });

  test("a form follows its encodings", async () => {
    const encoding = { meta: { style: "deepObject" }, ids: { explode: false } };
    const tool = sending({ "application/x-www-form-urlencoded": { encoding } });
    await tool.execute({ body: { q: "a&b c", tags: ["x", "y"], ids: [1, 2], meta: { k: 1 }, at: { n: 1 } } });
    expect(decodeURIComponent(api.last.text)).toBe('q=a&b c&tags=x&tags=y&ids=1,2&meta[k]=1&at={"n":1}');
    expect(new URLSearchParams(api.last.text).get("q")).toBe("a&b c");
  });

  test("a multipart form carries fields and files", async () => {
    const schemas = {
      Upload: object({ title: string, photo: binary, notes: { type: "array", items: binary } }),
    };
    const content = {
      "multipart/form-data": { schema: ref("Upload"), encoding: { photo: { contentType: "image/png" } } },
    };
    const tool = sending(
      content,
      { headers: { "content-type": "application/json" } },
      { components: { schemas } },
    );
    const notes = ["one", { filename: "b.csv", data: "two", type: "text/csv" }];
    await tool.execute({ body: { title: "t", photo: Uint8Array.of(0, 255), notes } });
    const form = await new Response(api.last.bytes, { headers: api.last.headers }).formData();
    expect(form.get("title")).toBe("t");
    expect(await form.get("photo").bytes()).toEqual(Uint8Array.of(0, 255));
    expect(api.last.text).toContain("Content-Type: image/png");
    expect(form.getAll("notes").map((file) => file.name)).toEqual(["notes", "b.csv"]);
    expect(await Promise.all(form.getAll("notes").map((file) => file.text()))).toEqual(["one", "two"]);
  });

  const upload = { filename: "a.txt", data: "x" };
  const optional = (schema) => ({ anyOf: [schema, { type: "null" }] });
  test.each([
    [object({ file: optional(binary) }), upload, "a.txt"],
    [object({ file: optional(binary) }), "x", "file"],
    [object({ file: optional({ type: "array", items: binary }) }), [upload], "a.txt"],
    [{ oneOf: [object({ file: binary }), object({ url: string })] }, upload, "a.txt"],
    [{ oneOf: [object({ file: binary }), object({ file: string })] }, upload, "a.txt"],
    [object({ file: { oneOf: [binary, string] } }), "x", undefined],
  ])("a file may be one of several alternatives: %j, %j", async (schema, file, filename) => {
    await sending({ "multipart/form-data": { schema } }).execute({ body: { file } });
    const form = await new Response(api.last.bytes, { headers: api.last.headers }).formData();
    expect(form.get("file").name).toBe(filename);
    expect(await new Response(form.get("file")).text()).toBe("x");
  });

  test.each([
    [{ anyOf: [binary, { ...string, format: "uri" }] }, "https://a.example/b.png", false],
    [{ type: "array" }, ["x"], false],
    [{ type: "array", items: {} }, ["x"], true],
  ])("a content type makes a file only of a value with an empty schema: %j", async (field, value, isFile) => {
    const media = { schema: object({ field }), encoding: { field: { contentType: "image/png" } } };
    await sending({ "multipart/form-data": media }).execute({ body: { field: value } });
    expect(api.last.text.includes("filename=")).toBe(isFile);
  });

  test("an object in a multipart form is a JSON field, and no file", async () => {
    const tool = sending({
      "multipart/form-data": { encoding: { ids: { contentType: "application/json" } } },
    });
    await tool.execute({ body: { meta: { a: 1 }, ids: [1, 2], tags: ["x\ny", 2], none: null } });
    const form = await new Response(api.last.bytes, { headers: api.last.headers }).formData();
    expect([...form].join(" ")).toBe('meta,{"a":1} ids,[1,2] tags,x\ny tags,2');
    expect(api.last.text.match(/Content-Type: application\/json/g)).toHaveLength(2);
  });

  test("a form's field of type JSON is JSON, also where it is a string", async () => {
    const encoding = { id: { contentType: "application/json" } };
    const tool = sending({ "application/x-www-form-urlencoded": { encoding } });
    await tool.execute({ body: { id: "a", rows: [{ n: 1 }, { n: 2 }] } });
    expect(decodeURIComponent(api.last.text)).toBe('id="a"&rows={"n":1}&rows={"n":2}');
  });

  test("a multipart form follows styles, with no percent-encoding", async () => {
    const encoding = { link: { style: "deepObject" }, ids: { explode: false }, at: { explode: true } };
    const tool = sending({ "multipart/form-data": { encoding } });
    await tool.execute({ body: { link: { to: "a/b" }, ids: ["é", "1 2"], at: { x: 1 } } });
    const form = await new Response(api.last.bytes, { headers: api.last.headers }).formData();
    expect(Object.fromEntries(form)).toEqual({ "link[to]": "a/b", ids: "é,1 2", x: "1" });
    await expect(tool.execute({ body: { ids: ["a,b"] } })).rejects.toThrow('An item of ids contains ","');
  });

  test("a multipart field with no type can be a file", async () => {
    const schema = object({ docs: { type: "array", items: {} }, sheet: {}, note: {}, meta: object({}) });
    const encoding = { sheet: { contentType: "text/csv" } };
    const file = { filename: "a.txt", data: "x" };
    await sending({ "multipart/form-data": { schema, encoding } }).execute({
      body: { docs: [file], sheet: "1,2", note: "hello", meta: file },
    });
    const form = await new Response(api.last.bytes, { headers: api.last.headers }).formData();
    expect([...form.values()].map((value) => value.name ?? value)).toEqual([
      "a.txt",
      "sheet",
      "hello",
      JSON.stringify(file),
    ]);
  });

  test.each(["multipart/form-data", "application/x-www-form-urlencoded"])(
    "in %s, JSON is not passed off as XML",
    async (type) => {
      const tool = sending({ [type]: { encoding: { address: { contentType: "application/xml" } } } });
      await expect(tool.execute({ body: { address: { zip: 1 } } })).rejects.toThrow("as application/xml");
    },
  );

  describe.each(["multipart/form-data", "application/x-www-form-urlencoded"])("in %s", (type) => {
    const schema = object({
      role: string,
      page: integer,
      "tags[a]": string,
      meta: object({ page: integer }),
    });
    const encoding = { meta: { explode: true }, tags: { style: "deepObject" }, ids: { explode: false } };
    const send = (body) => sending({ [type]: { schema, encoding } }).execute({ body });

    test.each([
      ["role", { role: "user", meta: { role: "admin" } }],
      ["role", { meta: { role: "admin" } }],
      ["role[0]", { meta: { "role[0]": "admin" } }],
      ["ids", { meta: { ids: 1 } }],
      ["unlisted", { meta: { unlisted: 1 }, unlisted: 2 }],
      ["tags[a]", { tags: { a: 1 } }],
    ])("an object's key cannot set the field %s: %j", async (name, body) => {
      await expect(send(body)).rejects.toThrow(
        `cannot set ${name}, which is another field. Give it as body.`,
      );
    });

    test("a key that is free, or that the object's schema lists, is sent", async () => {
      await send({ meta: { page: 1, meta: 2, "100%": 3, role: null }, tags: { role: 4 }, at: { role: 5 } });
      const form = await new Response(api.last.bytes, { headers: api.last.headers }).formData();
      expect([...form].join(" ")).toBe('page,1 meta,2 100%,3 tags[role],4 at,{"role":5}');
    });
  });

  test("a file's name and type cannot add a header to its part", async () => {
    const tool = sending({ "multipart/form-data": { schema: object({ file: binary }) } });
    const sent = (fields) => tool.execute({ body: { file: { filename: "a", data: "", ...fields } } });
    await sent({ filename: 'é"\r\nX: 1\\' });
    expect(api.last.text).toContain('filename="é%22%0D%0AX: 1%5C"\r\n');
    await expect(sent({ type: "text/csv\r\nX: 1" })).rejects.toThrow("The type of file");
  });

  test("a body with alternatives is not JSON passed off as XML", async () => {
    const xml = (...oneOf) => sending({ "application/xml": { schema: { oneOf } } });
    expect(xml(object({ a: string }))).toBeUndefined();
    const either = xml(object({ a: string }), string);
    await expect(either.execute({ body: { a: "x" } })).rejects.toThrow("as application/xml");
    await either.execute({ body: "<a/>" });
    expect(api.last.text).toBe("<a/>");
  });

  test.each(["application/x-ndjson", "text/plain"])("an alternative goes as JSON in %s", async (type) => {
    const schema = { oneOf: [{ type: "object" }, { type: "array" }] };
    await sending({ [type]: { schema } }).execute({ body: { a: 1 } });
    expect(api.last.text).toBe('{"a":1}');
  });

  test("text and bytes go as they are", async () => {
    await sending({ "text/plain": {} }).execute({ body: 'é "x"' });
    expect(api.last.text).toBe('é "x"');
    await sending({ "*/*": { schema: binary } }).execute({ body: Uint8Array.of(0, 255) });
    expect(api.last.bytes).toEqual(Uint8Array.of(0, 255));
    expect(api.last.headers["content-type"]).toBe("application/octet-stream");
  });

  test("a body may be as large as the limit, and no larger", async () => {
    const tool = sending({ "text/plain": {} }, { maxBodyBytes: 100 });
    await tool.execute({ body: "a".repeat(100) });
    expect(api.last.bytes.length).toBe(100);
    await expect(tool.execute({ body: `${"a".repeat(99)}é` })).rejects.toThrow("limit of 100 bytes");
  });

  test("what JSON would lose or never finish is refused", async () => {
    const tool = sending(json({}).content, { maxBodyBytes: 10_000 });
    const cycle = {};
    cycle.self = cycle;
    let doubling = [];
    for (let level = 0; level < 60; level++) doubling = [doubling, doubling];
    await expect(tool.execute({ body: { a: new Map() } })).rejects.toThrow("body.a is of type Map");
    await expect(tool.execute({ body: [Number.NaN] })).rejects.toThrow("body.0 is NaN");
    await expect(tool.execute({ body: { a() {} } })).rejects.toThrow("body.a is of type Function");
    await expect(tool.execute({ body: cycle })).rejects.toThrow("contains itself");
    await expect(tool.execute({ body: doubling })).rejects.toThrow("over the limit");
  });
});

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
