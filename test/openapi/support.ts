import { afterAll } from "bun:test";
import { openApiTools } from "../../src/sources/openapi";

/** A loopback API that records its requests. `reply` may be replaced by a test. */
export function mockApi() {
  const api = { requests: [], reply: () => Response.json({ ok: true }), url: "", last: undefined };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const bytes = await request.bytes();
      api.last = {
        method: request.method,
        target: request.url.slice(api.url.length),
        headers: request.headers.toJSON(),
        bytes,
        text: new TextDecoder().decode(bytes),
      };
      api.requests.push(api.last);
      return api.reply(request);
    },
  });
  api.url = server.url.origin;
  afterAll(() => server.stop(true));
  return api;
}

export function documentOf(paths, rest = {}) {
  return { openapi: "3.0.3", info: { title: "Test", version: "1" }, paths, ...rest };
}

/** The tool for one operation, given as `"post /pets"`. */
export function toolFor(api, route, operation = {}, options = {}, rest = {}) {
  const [method, path] = route.split(" ");
  const document = documentOf({ [path]: { [method]: { operationId: "op", ...operation } } }, rest);
  return openApiTools(document, { baseUrl: api.url, ...options }).op;
}

export const json = (schema) => ({ content: { "application/json": { schema } } });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const string = { type: "string" };
export const integer = { type: "integer" };
export const object = (properties, required = []) => ({ type: "object", properties, required });
export const param = (place, name, fields = {}) => ({ in: place, name, schema: {}, ...fields });
