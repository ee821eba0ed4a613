import { describe, expect, jest, test } from "bun:test";
import { codeModeTool, image } from "../../src";
import { httpGuard } from "../../src/gateway/serve/http-guard";
import { serveHttp } from "../../src/mcp";
import { basicTools, plain, until } from "../support/sandbox";
import { PNG, resources, runOver, SLOW, sdks } from "./support";

jest.setTimeout(SLOW);
const { connect, use } = resources();
const tool = use(
  codeModeTool({ tools: { ...basicTools, shot: plain(() => image(PNG, "image/png")) }, timeout: SLOW }),
);
const { url } = use(serveHttp(tool, { port: 0 }));

describe.each(Object.entries(sdks))("serving HTTP to SDK %s", (_, sdk) => {
  test("lists run_code alone, and keeps no session", async () => {
    const client = await connect(sdk, url);
    expect((await client.listTools()).tools).toEqual([
      { name: "run_code", description: tool.description, inputSchema: tool.input },
    ]);
    expect(client.transport.sessionId).toBeUndefined();
  });

  test("gives each of many callers its own result", async () => {
    const clients = await Promise.all([0, 1, 2, 3].map(() => connect(sdk, url)));
    const replies = await Promise.all(clients.map((client, n) => runOver(client, `return sleep(9, ${n})`)));
    expect(replies.map(({ result }) => result)).toEqual([0, 1, 2, 3]);
  });

  test("delivers images as images, and failures as results that the model reads", async () => {
    const client = await connect(sdk, url);
    const call = (input?) => client.callTool({ name: "run_code", arguments: input });
    expect((await call({ code: "return shot()" })).content[1]).toEqual({
      type: "image",
      mimeType: "image/png",
      data: PNG,
    });
    for (const [input, kind] of [
      [{ code: "return fail()" }, "thrown"],
      [{ code: 1 }, "input"],
      [undefined, "input"],
    ]) {
      const { isError, content } = await call(input);
      expect([isError, JSON.parse(content[0].text).error.kind]).toEqual([true, kind]);
    }
    await expect(client.callTool({ name: "echo", arguments: {} })).rejects.toThrow("given to run_code");
  });

  test.each(["the client hangs up", "the server closes"])("a run ends when %s", async (event) => {
    await using server = serveHttp(tool, { port: 0 });
    const client = await connect(sdk, server.url);
    runOver(client, "return hang()").catch(() => {});
    await until(() => tool.stats().running === 1);
    await (event === "the server closes" ? server : client).close();
    await until(() => tool.stats().running === 0);
  });
});

describe("the HTTP endpoint", () => {
  const list = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const statusOf = async (to, headers = {}, body = list) =>
    (await fetch(to, { method: "POST", body, headers: { ...json, ...headers } })).status;

  test.each([
    [{}, 200],
    [{ host: "localhost" }, 200],
    [{ origin: "http://localhost:6274" }, 200],
    [{ host: "other.example" }, 403],
    [{ host: "localhost.other.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "null" }, 403],
    [{ "content-type": "text/plain" }, 415],
  ])("answers the headers %j with %d", async (headers, status) => {
    expect(await statusOf(url, headers)).toBe(status);
  });

  test("is on loopback, and refuses other paths and broken bodies", async () => {
    expect(url.hostname).toBe("127.0.0.1");
    expect(await statusOf(new URL("/", url))).toBe(404);
    expect(await statusOf(url, {}, "{")).toBe(400);
    expect(await statusOf(url, {}, "null")).toBe(400);
  });

  test("takes a body of 4 MB and no more", async () => {
    expect(await statusOf(url, {}, list.padEnd(2 ** 22))).toBe(200);
    expect(await statusOf(url, {}, list.padEnd(2 ** 22 + 1))).toBe(413);
  });

  test("with a token, serves only those who send it, under the allowed names", async () => {
    await using server = serveHttp(tool, { port: 0, token: "s3cret", allowedHosts: ["proxy.example"] });
    const authorization = "Bearer s3cret";
    expect(await statusOf(server.url)).toBe(401);
    expect(await statusOf(server.url, { authorization: "Bearer s3cre" })).toBe(401);
    expect(await statusOf(server.url, { authorization, host: "proxy.example" })).toBe(200);
    expect(await statusOf(server.url, { authorization, host: "other.example" })).toBe(403);
    const client = await connect(sdks["1.x"], server.url, { headers: { authorization } });
    expect(await runOver(client, "return 1")).toEqual({ ok: true, result: 1 });
  });

  test("anything but loopback needs a token", () => {
    for (const host of ["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example"]) {
      expect(() => httpGuard(host, {})).toThrow("needs a bearer token");
    }
    for (const host of ["localhost", "::1", "127.0.0.2"]) expect(httpGuard(host, {})).toBeFunction();
    expect(() => httpGuard("127.0.0.1", { allowedHosts: ["proxy.example"] })).toThrow("needs a bearer token");
    expect(() => httpGuard("0.0.0.0", { token: "" })).toThrow("not empty");
  });
});

test("programs see the state of the session that the server names", async () => {
  await using server = serveHttp(tool, { port: 0, session: "served" });
  await runOver(await connect(sdks["2.x"], server.url), "state.n = 1");
  expect((await tool.run("return state", { session: "served" })).result).toEqual({ n: 1 });
});

test("a misspelt option throws, since the server would ask for no token", () => {
  expect(() => serveHttp(tool, { port: 0, bearerToken: "secret" })).toThrow('option "bearerToken"');
});

test("what is not a codeModeTool is refused before anything is served", () => {
  expect(() => serveHttp({ tools: basicTools }, { port: 0 })).toThrow("what codeModeTool returns");
});
