import { describe, expect, spyOn, test } from "bun:test";
import * as fc from "fast-check";
import { openApiTools } from "../../src/sources/openapi";
import { documentOf, integer, json, mockApi, object, param, string, toolFor } from "./support";

const api = mockApi();
const values = ["blue", ["blue", "black"], { R: 100, G: 200 }];

describe("styles", () => {
  test.each([
    ["simple", false, "blue", "blue,black", "R,100,G,200"],
    ["simple", true, "blue", "blue,black", "R=100,G=200"],
    ["label", false, ".blue", ".blue,black", ".R,100,G,200"],
    ["label", true, ".blue", ".blue.black", ".R=100.G=200"],
    ["matrix", false, ";c=blue", ";c=blue,black", ";c=R,100,G,200"],
    ["matrix", true, ";c=blue", ";c=blue;c=black", ";R=100;G=200"],
  ])("path, %s, explode %p", async (style, explode, ...expected) => {
    const tool = toolFor(api, "get /x/{c}", { parameters: [param("path", "c", { style, explode })] });
    for (const [index, c] of values.entries()) {
      await tool.execute({ c });
      expect(api.last.target).toBe(`/x/${expected[index]}`);
    }
  });

  test.each([
    [undefined, undefined, "c=blue", "c=blue&c=black", "R=100&G=200"],
    ["form", false, "c=blue", "c=blue,black", "c=R,100,G,200"],
    ["spaceDelimited", undefined, "c=blue", "c=blue%20black", "c=R%20100%20G%20200"],
    ["pipeDelimited", undefined, "c=blue", "c=blue%7Cblack", "c=R%7C100%7CG%7C200"],
    ["deepObject", true, "c=blue", "c%5B0%5D=blue&c%5B1%5D=black", "c%5BR%5D=100&c%5BG%5D=200"],
  ])("query, %s, explode %p", async (style, explode, ...expected) => {
    const tool = toolFor(api, "get /x", { parameters: [param("query", "c", { style, explode })] });
    for (const [index, c] of values.entries()) {
      await tool.execute({ c });
      expect(api.last.target).toBe(`/x?${expected[index]}`);
    }
  });

  test("headers, cookies and JSON content", async () => {
    const filter = { in: "query", name: "filter", ...json(object({ a: integer })) };
    const parameters = [param("header", "X-Ids"), param("cookie", "theme"), filter];
    await toolFor(api, "get /x", { parameters }).execute({
      "X-Ids": [1, 2],
      theme: "a; b=c",
      filter: { a: 1 },
    });
    expect(api.last.headers).toMatchObject({ "x-ids": "1,2", cookie: "theme=a%3B%20b%3Dc" });
    expect(api.last.target).toBe("/x?filter=%7B%22a%22%3A1%7D");
  });

  test("a cookie that is described as text goes as it is, and cannot add another", async () => {
    const parameters = [{ in: "cookie", name: "seen", content: { "text/plain": { schema: string } } }];
    const tool = toolFor(api, "get /x", { parameters });
    await tool.execute({ seen: "a+b/c==" });
    expect(api.last.headers.cookie).toBe("seen=a+b/c==");
    await expect(tool.execute({ seen: "a;admin=1" })).rejects.toThrow("sent as a cookie");
  });

  test("false, 0, an empty string and a date are sent; null and an empty list are not", async () => {
    const tool = toolFor(api, "get /x", { parameters: [..."abcdef"].map((name) => param("query", name)) });
    await tool.execute({ a: false, b: 0, c: "", d: null, e: [], f: new Date(0) });
    expect(api.last.target).toBe("/x?a=false&b=0&c=&f=1970-01-01T00%3A00%3A00.000Z");
  });

  test("allowReserved keeps slashes, but not what would add a parameter", async () => {
    const tool = toolFor(api, "get /x", { parameters: [param("query", "q", { allowReserved: true })] });
    await tool.execute({ q: "a/b:c&admin=1#x" });
    expect(api.last.target).toBe("/x?q=a/b:c%26admin%3D1%23x");
  });

  test("allowReserved keeps escapes and every reserved character that no server splits on", async () => {
    const tool = toolFor(api, "get /x", { parameters: [param("query", "q", { allowReserved: true })] });
    await tool.execute({ q: ":/?@!$()*,%2B %zz;+[]" });
    expect(api.last.target).toBe("/x?q=:/?@!$()*,%2B%20%25zz%3B%2B%5B%5D");
  });

  test("allowReserved does nothing to a cookie, or to a parameter with content", async () => {
    const parameters = [
      param("cookie", "c", { allowReserved: true }),
      { in: "query", name: "q", allowReserved: true, ...json(string) },
    ];
    await toolFor(api, "get /x", { parameters }).execute({ c: "a,b%3B", q: "%22" });
    expect(api.last).toMatchObject({ target: "/x?q=%22%2522%22", headers: { cookie: "c=a%2Cb%253B" } });
  });

  test("an item that holds its list's delimiter is refused", async () => {
    const tool = toolFor(api, "get /x", { parameters: [param("query", "q", { style: "pipeDelimited" })] });
    await expect(tool.execute({ q: ["a|b"] })).rejects.toThrow('An item of q contains "|"');
  });
});

describe("the input object", () => {
  test("a name in two places, or called body, keeps every parameter", async () => {
    const parameters = [
      ...["header", "query", "path"].map((place) => param(place, "id")),
      param("query", "body"),
      param("query", "query_id"),
    ];
    const tool = toolFor(api, "post /x/{id}", { parameters, requestBody: json({}) });
    await tool.execute({ id: 1, query_query_id: 2, header_id: 3, query_body: 4, query_id: 5, body: 6 });
    expect(api.last).toMatchObject({
      target: "/x/1?id=2&body=4&query_id=5",
      headers: { id: "3" },
      text: "6",
    });
    expect(tool.tsSignature).toContain('The header parameter "id"');
  });

  test("parameters given by $ref and by the path are typed and sent; the operation's own win", async () => {
    const item = {
      parameters: [{ $ref: "#/components/parameters/alias" }, param("query", "page", { schema: string })],
      get: { operationId: "op", parameters: [param("query", "page", { schema: integer })] },
    };
    const parameters = {
      alias: { $ref: "#/components/parameters/a~1b%20c" },
      "a/b c": param("path", "owner", { schema: string }),
    };
    const { op } = openApiTools(documentOf({ "/{owner}": item }, { components: { parameters } }), {
      baseUrl: api.url,
    });
    expect(op.tsSignature).toMatch(/owner: string.*page\?: number/s);
    await op.execute({ owner: "me", page: 2 });
    expect(api.last.target).toBe("/me?page=2");
    await expect(op.execute({ page: 2 })).rejects.toThrow("owner");
  });

  test("a misspelt parameter is refused, not dropped", async () => {
    const tool = toolFor(api, "delete /logs", { parameters: [param("query", "before")] });
    await expect(tool.execute({ befor: 1 })).rejects.toThrow("befor");
  });

  test("only a required parameter's default is sent", async () => {
    const parameters = [
      param("query", "page", { schema: { ...integer, default: 1 } }),
      param("query", "wrong", { schema: { ...integer, default: "ten" } }),
      param("query", "version", { required: true, schema: { ...string, default: "v2" } }),
    ];
    await toolFor(api, "get /x", { parameters }).execute();
    expect(api.last.target).toBe("/x?version=v2");
  });

  test("an undeclared path variable, a fixed query and a base path all work", async () => {
    await toolFor(api, "get /{name}.json?acl#read", {}, { baseUrl: `${api.url}/v1/` }).execute({ name: "a" });
    expect(api.last.target).toBe("/v1/a.json?acl");
  });

  test("names that every object inherits are ordinary names", async () => {
    const parameters = ["constructor", "toString"].map((name) => param("query", name, { schema: string }));
    await toolFor(api, "get /x", { parameters }).execute({ toString: "a" });
    expect(api.last.target).toBe("/x?toString=a");
  });

  test("a 64-bit id goes as a BigInt; a number that has lost digits is refused", async () => {
    const tool = toolFor(api, "get /{id}", { parameters: [param("path", "id", { schema: integer })] });
    await tool.execute({ id: 9007199254740993n });
    expect(api.last.target).toBe("/9007199254740993");
    await tool.execute({ id: Number.MAX_SAFE_INTEGER });
    await expect(tool.execute({ id: 2 ** 53 })).rejects.toThrow("BigInt");
  });
});

describe("a value stays a value", () => {
  test.each([
    ["/a/{x}/b", "..", {}],
    ["/a/{x}/b", ".", {}],
    ["/a/{x}", "", {}],
    ["/a/{x}", [".."], {}],
    ["/a/{x}{x}/b", ".", {}],
    ["/a/{x}/b", ".", { style: "label" }],
  ])("%s refuses %j", async (path, x, fields) => {
    const tool = toolFor(api, `delete ${path}`, { parameters: [param("path", "x", fields)] });
    await expect(tool.execute({ x })).rejects.toThrow("another path");
  });

  test.each([
    ["query", "/x", "limit", {}],
    ["query", "/x", "limit[max]", {}],
    ["cookie", "/x", "limit", {}],
    ["path", "/x/{filter}{limit}", "limit", { style: "matrix", explode: true }],
  ])("in a %s of %s, an object's key %s cannot set another parameter", async (place, path, key, fields) => {
    const parameters = ["filter", "limit"].map((name) => param(place, name, fields));
    const tool = toolFor(api, `get ${path}`, { parameters });
    await expect(tool.execute({ filter: { [key]: 999 }, limit: 1 })).rejects.toThrow("another parameter");
    await tool.execute({ filter: { filter: 1, limits: 2 }, limit: 1 });
  });

  test("an object's key cannot set what the path's own query does", async () => {
    const tool = toolFor(api, "get /x?action=read", { parameters: [param("query", "filter")] });
    await expect(tool.execute({ filter: { action: "delete" } })).rejects.toThrow("cannot set action");
  });

  test.each(["query", "cookie"])("a %s parameter is serialised once", async (place) => {
    using toBase64 = spyOn(Uint8Array.prototype, "toBase64");
    await toolFor(api, "get /x", { parameters: [param(place, "x")] }).execute({ x: Uint8Array.of(1) });
    expect(toBase64).toHaveBeenCalledTimes(1);
  });

  test("names that the document itself lets overlap are sent", async () => {
    const parameters = [
      param("query", "paging", { schema: object({ page: integer }) }),
      ...["page", "page[size]"].map((name) => param("query", name)),
      param("header", "tag"),
    ];
    await toolFor(api, "get /x", { parameters }).execute({ paging: { page: 1, tag: 2 }, "page[size]": 3 });
    expect(api.last.target).toBe("/x?page=1&tag=2&page%5Bsize%5D=3");
  });

  test("any text arrives whole, in its own segment and its own query value", async () => {
    let sent;
    const fetch = (url) => {
      sent = new URL(url);
      return new Response();
    };
    const tool = toolFor(api, "get /{x}/end", { parameters: [param("query", "q")] }, { fetch });
    const unit = fc.constantFrom("..", ".", "%2e", ..."/\\?#&=@:;+% \t\r\n{}$é😀a");
    const text = fc.string({ unit, minLength: 1 }).filter((x) => !/^\.\.?$/.test(x));
    const property = fc.asyncProperty(text, async (x) => {
      await tool.execute({ x, q: x });
      expect(sent.origin).toBe(api.url);
      expect(sent.pathname.split("/").map(decodeURIComponent)).toEqual(["", x, "end"]);
      expect([...sent.searchParams]).toEqual([["q", x]]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each(["a\r\nX-Admin: 1", "a\0", "天気"])("the header value %j is refused", async (value) => {
    const tool = toolFor(api, "get /x", { parameters: [param("header", "X-Note")] });
    await expect(tool.execute({ "X-Note": value })).rejects.toThrow("one line");
  });
});

test("a list inside an exploded object repeats its key", async () => {
  const tool = toolFor(api, "get /x", { parameters: [param("query", "filter")] });
  await tool.execute({ filter: { tag: ["a", "b c"], page: 1 } });
  expect(api.last.target).toBe("/x?tag=a&tag=b%20c&page=1");
});

test("a query parameter that the path spells out too is asked for and sent once", async () => {
  const tool = toolFor(api, "get /x?q={q}&v=1", { parameters: [param("query", "q")] });
  await tool.execute({ q: "a" });
  expect(api.last.target).toBe("/x?v=1&q=a");
});

test("yes and no are read as flags", async () => {
  const tool = toolFor(api, "get /x", {
    parameters: [param("query", "v", { explode: "no", required: "yes" })],
  });
  await tool.execute({ v: ["a", "b"] });
  expect(api.last.target).toBe("/x?v=a,b");
  expect(() => tool.parse({})).toThrow("input.v");
});

test("a path in a router's form takes the parameters that it declares", async () => {
  const tool = toolFor(api, "get /:user-id/:a-:b/:literal", {
    parameters: ["user-id", "a", "b"].map((name) => param("path", name)),
  });
  await tool.execute({ "user-id": "a/b", a: 1, b: 2 });
  expect(api.last.target).toBe("/a%2Fb/1-2/:literal");
});

test("a path parameter in the path's own query is kept beside a query parameter of that name", async () => {
  const tool = toolFor(api, "get /x?q={term}", { parameters: [param("path", "term"), param("query", "q")] });
  await tool.execute({ term: "a" });
  expect(api.last.target).toBe("/x?q=a");
});

test("\\w in a pattern takes the letters of any script", async () => {
  const call = (pattern, name) =>
    toolFor(api, "get /x", {
      parameters: [param("query", "name", { schema: { ...string, pattern } })],
    }).execute({ name });
  await call("^\\w+$", "Jörg");
  expect(api.last.target).toBe("/x?name=J%C3%B6rg");
  await call("^[\\w-.]+$", "Jörg-東.a");
  for (const pattern of ["^\\w+\\-\\w+$", "^[\\w\\s-.]+$", "^\\b[\\w-]+\\b$"]) {
    await call(pattern, "é-é");
    await expect(call(pattern, "a!")).rejects.toThrow("pattern");
  }
  await expect(call("^\\w+$", "ö b")).rejects.toThrow("pattern ^\\w+$");
  await expect(call("^[a-z]+$", "jörg")).rejects.toThrow("pattern");
});

test("a deep object's name may have 1,024 characters, and no more", async () => {
  const parameters = [param("query", "f", { style: "deepObject", schema: { type: "object" } })];
  const call = (length) =>
    toolFor(api, "get /x", { parameters }).execute({ f: { ["k".repeat(length - 3)]: 1 } });
  await call(1024);
  expect(api.last.target).toEndWith("k%5D=1");
  await expect(call(1025)).rejects.toThrow("over the limit of 1024 characters");
});

test("an integer may have 16,384 bits, and no more", async () => {
  const call = (n) =>
    toolFor(api, "get /x", { parameters: [param("query", "n", { schema: {} })] }).execute({ n });
  await call(2n ** 16383n - 1n);
  expect(api.last.target).toBe(`/x?n=${2n ** 16383n - 1n}`);
  await expect(call(2n ** 16383n)).rejects.toThrow("has over 16384 bits");
});

test("a path parameter that the host names keeps its slashes, and still cannot climb", async () => {
  const parameters = [param("path", "scope"), param("path", "name", { "x-ms-skip-url-encoding": true })];
  const tool = toolFor(api, "get /{scope}/locks/{name}", { parameters }, { slashesIn: ["scope"] });
  await tool.execute({ scope: "/groups/a b?", name: "c/d" });
  expect(api.last.target).toBe("/groups/a%20b%3F/locks/c%2Fd");
  for (const scope of ["a/../b", "a/.", "a//b", "/"])
    await expect(tool.execute({ scope, name: "c" })).rejects.toThrow("another path");
});
