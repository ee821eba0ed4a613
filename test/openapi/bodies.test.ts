import { describe, expect, test } from "bun:test";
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

test.each([
  [["application/json-patch+json", "application/merge-patch+json"], { type: "object" }],
  [["application/json", "multipart/form-data"], { properties: { a: { type: "string", format: "binary" } } }],
])("of %j, the type that can carry the schema is sent", async (types, schema) => {
  const content = Object.fromEntries(types.map((type) => [type, { schema }]));
  await toolFor(api, "patch /x", { requestBody: { content } }).execute({ body: { a: "b" } });
  expect(api.last.headers["content-type"]).toStartWith(types[1]);
});

test("a named file is a file in a field that the form does not list", async () => {
  const tool = toolFor(api, "post /x", { requestBody: { content: { "multipart/form-data": {} } } });
  await tool.execute({ body: { doc: { filename: "a.txt", data: Uint8Array.of(104, 105) } } });
  expect(api.last.text).toContain('filename="a.txt"\r\nContent-Type: application/octet-stream\r\n\r\nhi');
});

test.each([{}, string, { type: "string", format: "binary" }])(
  "a multipart body must be an object of fields: %j",
  async (schema) => {
    const tool = toolFor(api, "post /x", { requestBody: { content: { "multipart/form-data": { schema } } } });
    for (const body of ["text", Uint8Array.of(1, 2)])
      await expect(tool.execute({ body })).rejects.toThrow("object");
    await tool.execute({ body: { file: Uint8Array.of(1) } });
    expect(api.last.text).toContain('name="file"; filename="file"');
  },
);

test("an object with the format file is bytes", async () => {
  const media = { schema: { type: "object", format: "file" } };
  const content = { "multipart/form-data": media, "application/octet-stream": media };
  await toolFor(api, "put /x", { requestBody: { content } }).execute({ body: Uint8Array.of(1, 2) });
  expect(api.last.bytes).toEqual(Uint8Array.of(1, 2));
});

test("text is labelled as the UTF-8 that it is", async () => {
  const content = { "text/plain; charset=ISO-8859-1": {} };
  await toolFor(api, "post /x", { requestBody: { content } }).execute({ body: "café" });
  expect([api.last.headers["content-type"], api.last.text]).toEqual(["text/plain; charset=utf-8", "café"]);
});

test("a body goes as multipart only when it holds a file", async () => {
  const schema = { properties: { avatar: { type: "string", format: "binary", nullable: true }, boss: {} } };
  const types = ["application/json", "application/x-www-form-urlencoded", "multipart/form-data"];
  const content = Object.fromEntries(types.map((type) => [type, { schema }]));
  const tool = toolFor(api, "patch /x", { requestBody: { content } });
  await tool.execute({ body: { avatar: null, boss: [] } });
  expect(api.last.text).toBe('{"avatar":null,"boss":[]}');
  await tool.execute({ body: { avatar: { filename: "a.png", data: Uint8Array.of(1) } } });
  expect(api.last.text).toContain('name="avatar"; filename="a.png"');
});

test("a JSON Patch of an object is still written where the only other type cannot be", async () => {
  const media = { schema: { type: "object" } };
  const content = { "application/json-patch+json": media, "application/xml": media };
  await toolFor(api, "patch /x", { requestBody: { content } }).execute({ body: { a: 1 } });
  expect(api.last.text).toBe('{"a":1}');
});

test("where JSON and multipart have schemas of their own, JSON goes unless a call gives a file", async () => {
  const file = { type: "string", format: "binary" };
  const sent = async (photo, body) => {
    const content = {
      ...json({ properties: { photo } }).content,
      "multipart/form-data": { schema: { properties: { photo: file, file } } },
    };
    await toolFor(api, "post /x", { requestBody: { content } }).execute({ body });
    return api.last.text;
  };
  expect(await sent({ type: "string" }, { photo: "id" })).toBe('{"photo":"id"}');
  expect(await sent(file, { tags: [] })).toBe('{"tags":[]}');
  expect(await sent({ type: "string" }, { photo: Uint8Array.of(1) })).toContain('filename="photo"');
  expect(await sent({ type: "string" }, { file: "text" })).toContain('filename="file"');
});
