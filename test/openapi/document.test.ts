import { describe, expect, test } from "bun:test";
import { openApiTools, unsupportedOperations } from "../../src/sources/openapi";
import { parseOpenApi } from "../../src/sources/openapi/document";
import { documentOf, json, mockApi, object, param } from "./support";

const api = mockApi();
const toolsOf = (paths, options, rest) =>
  openApiTools(documentOf(paths, rest), { baseUrl: api.url, ...options });

describe("parseOpenApi", () => {
  const yaml =
    "openapi: 3.0\npaths:\n  /a:\n    get: &op\n      responses:\n        200: {}\n    put:\n      <<: *op\n";
  const text = JSON.stringify(Bun.YAML.parse(yaml), null, "\t");

  test.each([
    ["YAML", yaml],
    ["YAML with a BOM and CRLF", `\ufeff${yaml.replaceAll("\n", "\r\n")}`],
    ["YAML between document markers", `# An API\n---\n${yaml}---\n`],
    ["JSON with a BOM and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["JSON with comments and a trailing comma", `// An API\n${text.replace(/\n}$/, ",\n}")}`],
  ])("reads %s", (_form, saved) => {
    expect(parseOpenApi(saved)).toEqual(JSON.parse(text));
    expect(Object.keys(openApiTools(saved, { baseUrl: api.url }))).toEqual(["get_a", "put_a"]);
  });

  test.each([
    ["openapi: 3.0.0\npaths: [", "not valid YAML"],
    ['{"openapi": "3.0.0", "paths": ', "not valid JSON"],
    ["openapi: 3.0.0\na: 1\na: 2\npaths:\n\t/a: {}\nb: 1", "not valid YAML at line 5:"],
    ['\ufeff{\r\n"openapi": "3.0.0",\r\n"paths": ?\r\n}', "not valid JSON at line 3:"],
    ['swagger: "2.0"', "Swagger 2.0"],
    ["openapi: 4.0.0", "OpenAPI 4.0.0 is not supported"],
    ["./openapi.yaml", "not an OpenAPI document"],
    ["", "not an OpenAPI document"],
  ])("refuses %j", (saved, message) => {
    expect(() => parseOpenApi(saved)).toThrow(message);
  });
});

test("every operation gets a name of its own", () => {
  const tools = toolsOf({
    "/pets/{id}": { get: {}, put: {}, summary: "One pet", "x-get": {} },
    "/a": {
      get: { operationId: "get_pets_id" },
      put: { operationId: "same" },
      post: { operationId: "same" },
    },
    "/b": { get: { operationId: "__proto__" }, put: { operationId: "repos/get" } },
    "x-note": {},
  });
  const names = ["get_pets_id_2", "put_pets_id", "get_pets_id", "same", "same_2", "__proto__", "repos/get"];
  expect(Object.keys(tools)).toEqual(names);
  expect(tools.put_pets_id.description).toBe("One pet");
  expect(unsupportedOperations(tools)).toEqual([]);
});

test("what cannot be supported is listed with its reason, and nothing is fetched", () => {
  api.requests.length = 0;
  const loop = { $ref: "#/paths/~1loop/get/parameters/0" };
  const paths = {
    "/fine": { get: {} },
    "/remote": { get: { parameters: [{ $ref: `${api.url}/shared.json#/id` }] } },
    "/item": { $ref: "paths.yaml#/item" },
    "/loop": { get: { parameters: [loop] } },
    "/dangling": { post: { requestBody: { $ref: "#/nowhere" } } },
    "/xml": { post: { requestBody: { content: { "application/xml": { schema: object({}) } } } } },
    "/search": { get: { requestBody: { required: true, ...json({}) } } },
    "/style": { get: { parameters: [param("query", "q", { style: "matrix" })] } },
    "/echo": { trace: {} },
    "@elsewhere/x": { get: {} },
  };
  const tools = toolsOf(paths, {}, { webhooks: { ping: { post: {} } } });
  expect(Object.keys(tools)).toEqual(["get_fine"]);
  const reasons = [
    "remote",
    "remote",
    "itself",
    "nowhere",
    "xml",
    "GET",
    "matrix",
    "TRACE",
    "slash",
    "webhook",
  ];
  expect(unsupportedOperations(tools).map(({ reason }) => reason)).toEqual(
    reasons.map((word) => expect.stringContaining(word)),
  );
  expect(unsupportedOperations(tools)[0]).toMatchObject({
    name: "get_remote",
    method: "GET",
    path: "/remote",
  });
  expect(api.requests).toEqual([]);
});

describe("servers", () => {
  const { port } = new URL(api.url);
  const variables = { port: { default: port }, version: { default: "v1" } };
  const servers = [{ url: "http://127.0.0.1:{port}/{version}", variables }];
  const paths = {
    "/a": { get: {} },
    "/b": { servers: [{ url: `${api.url}/path` }], get: {}, put: { servers: [{ url: `${api.url}/own` }] } },
  };
  const targets = async (options, rest = { servers }) => {
    api.requests.length = 0;
    for (const tool of Object.values(openApiTools(documentOf(paths, rest), options))) await tool.execute();
    return api.requests.map(({ target }) => target);
  };

  test("the nearest one is used, with its variables", async () => {
    expect(await targets()).toEqual(["/v1/a", "/path/b", "/own/b"]);
    expect((await targets({ serverVariables: { version: "v2" } }))[0]).toBe("/v2/a");
    expect(
      (await targets({ documentUrl: `${api.url}/docs/api.json` }, { servers: [{ url: "/v3" }] }))[0],
    ).toBe("/v3/a");
  });

  test("baseUrl takes the place of them all", async () => {
    expect(await targets({ baseUrl: api.url })).toEqual(["/a", "/b", "/b"]);
  });

  test.each([
    [{}, [], "names no server. Pass baseUrl"],
    [{}, [{ url: "/v1" }], "Pass baseUrl"],
    [{}, [{ url: "http://{host}" }], "host has no default"],
    [{ baseUrl: "localhost:3000" }, [], "absolute http"],
    [{ baseUrl: "http://user:pass@127.0.0.1" }, [], "Authorization header"],
    [{ baseUrl: "http://127.0.0.1", maxBodyBytes: 0 }, [], "maxBodyBytes"],
  ])("%j with the servers %j is refused at once", (options, servers, message) => {
    expect(() => openApiTools(documentOf({ "/a": { get: {} } }, { servers }), options)).toThrow(message);
  });
});

describe("choosing operations", () => {
  const paths = { "/a": { get: { tags: ["read"] }, post: {}, delete: {} } };
  const marked = (needsApproval) =>
    Object.values(toolsOf(paths, { needsApproval })).map((tool) => tool.needsApproval);

  test("include", () => {
    expect(Object.keys(toolsOf(paths, { include: ({ tags }) => tags.includes("read") }))).toEqual(["get_a"]);
  });

  test("needsApproval", async () => {
    expect(marked("destructive")).toEqual([false, true, true]);
    expect(marked(["post_a"])).toEqual([false, true, false]);
    expect(marked(({ method }) => method === "DELETE")).toEqual([false, false, true]);
    api.requests.length = 0;
    await expect(toolsOf(paths, { needsApproval: true }).delete_a.execute()).rejects.toThrow(
      "needs approval",
    );
    expect(api.requests).toEqual([]);
  });
});

test("an operation is followed through its $ref, or else reported", () => {
  const paths = {
    "/a": { post: { $ref: "#/x-create" }, put: { $ref: "put.yaml" }, patch: { requestBody: { $ref: null } } },
  };
  const tools = openApiTools(documentOf(paths, { "x-create": { operationId: "create" } }), {
    baseUrl: "http://127.0.0.1",
  });
  expect(Object.keys(tools)).toEqual(["create"]);
  expect(unsupportedOperations(tools).map(({ reason }) => reason)).toEqual([
    expect.stringContaining("bundle the document"),
    expect.stringContaining("needs quotes"),
  ]);
});

test("needsApproval marks every operation with a repeated id", () => {
  const item = { delete: { operationId: "remove" } };
  const options = { baseUrl: "http://127.0.0.1", needsApproval: ["remove"] };
  expect(openApiTools(documentOf({ "/a": item, "/b": item }), options).remove_2.needsApproval).toBe(true);
});
