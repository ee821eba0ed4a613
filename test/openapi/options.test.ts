import { expect, test } from "bun:test";
import { openApiTools } from "../../src/sources/openapi";
import { documentOf, mockApi, toolFor } from "./support";

const api = mockApi();

test("a server variable must be one that the URL has, with a value that it allows", async () => {
  const servers = [
    { url: `${api.url}/{stage}`, variables: { stage: { default: "live", enum: ["live", "test"] } } },
  ];
  const load = (serverVariables) =>
    openApiTools(documentOf({ "/x": { get: {} } }, { servers }), { serverVariables });
  await load({ stage: "test" }).get_x.execute();
  expect(api.last.target).toBe("/test/x");
  expect(() => load({ stage: "dev" })).toThrow("serverVariables.stage must be one of: live, test");
  expect(() => load({ Stage: "test" })).toThrow("serverVariables.Stage is in no server's URL");
});

test("a key that is not set is not sent", async () => {
  await toolFor(api, "get /x", {}, { query: { key: undefined, v: "2" } }).execute();
  expect(api.last.target).toBe("/x?v=2");
});

test.each([
  [{ baseURL: "http://127.0.0.1" }, 'no openApiTools option "baseURL"'],
  ["http://127.0.0.1", "options must be an object"],
  [{ include: ["a"] }, "include must be a function"],
  [{ headers: "Bearer secret" }, "headers must be an object or a function"],
  [{ query: new URLSearchParams("key=1") }, "query must be a plain object"],
  [{ documentUrl: "api.json" }, "documentUrl must be an absolute URL"],
  [{ maxBodyBytes: 0 }, "maxBodyBytes must be a whole number"],
])("the options %j are refused", (options, message) => {
  expect(() => openApiTools(documentOf({}), options)).toThrow(message);
});

test("an async include is refused, and lets nothing in", () => {
  const document = documentOf({ "/x": { delete: {} } });
  expect(() => openApiTools(document, { baseUrl: api.url, include: async () => false })).toThrow("async");
});

test("what only leads to a document is refused with the remedy", () => {
  for (const spec of ["./api.yaml", api.url, new URL(api.url), new Blob([]), Promise.resolve({})]) {
    expect(() => openApiTools(spec)).toThrow("Pass its text or its parsed value");
  }
});
