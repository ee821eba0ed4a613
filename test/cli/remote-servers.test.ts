// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors write variables this way
import { expect, jest, test } from "bun:test";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { SLOW } from "../mcp/support";
import { listen, project } from "./support";

jest.setTimeout(SLOW);
const { httpFixture, run } = project();

function greeter(onCall = () => {}) {
  const server = new McpServer({ name: "greeter", version: "1" });
  server.registerTool("hello", {}, () => {
    onCall();
    return { content: [{ type: "text", text: "hi" }] };
  });
  return server;
}

test("a remote server that dies gives an error that the code can catch", async () => {
  const program =
    "return [await s.write({ value: 1 }), await s.die().catch((error) => error instanceof Error)]";
  expect((await run({ s: { url: await httpFixture() } }, program)).result).toEqual([{ wrote: 1 }, true]);
});

test.each([404, 400])(
  "a remote server gets its headers, and a new session once it refuses one with %d",
  async (status) => {
    const sessions = new Map();
    const ended = [];
    let calls = 0;
    using server = listen(async (request) => {
      if (request.headers.get("authorization") !== "Bearer abc") return new Response("", { status: 401 });
      const id = request.headers.get("mcp-session-id");
      if (id)
        return sessions.get(id)?.handleRequest(request) ?? new Response("No valid session ID", { status });
      // It also fails on any request before `initialize`.
      if ((await request.clone().json()).method !== "initialize") return new Response("", { status: 500 });
      const transport = new WebStandardStreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (id) => void sessions.set(id, transport),
        onsessionclosed: (id) => void ended.push(id),
      });
      await greeter(() => ++calls === 1 && sessions.clear()).connect(transport);
      return transport.handleRequest(request);
    });
    const s = { url: server.url, headers: { Authorization: "Bearer ${TOKEN}" } };
    const program = "return [await s.hello(), ...(await Promise.all([s.hello(), s.hello()]))]";
    const { result, stderr } = await run({ s }, program, { TOKEN: "abc" });
    expect([result, stderr]).toEqual([["hi", "hi", "hi"], expect.stringContaining("dropped its session")]);
    expect([calls, ended]).toEqual([3, [...sessions.keys()]]);
  },
);

test("a remote server that leaves one new session unanswered is tried again", async () => {
  let session;
  let starts = 0;
  using server = listen(async (request) => {
    if (request.headers.has("mcp-session-id"))
      return session?.handleRequest(request) ?? new Response("", { status: 404 });
    const { method } = await request.clone().json();
    if (method === "initialize" && ++starts === 2) return new Promise(() => {});
    session = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
    const transport = session;
    await greeter(() => {
      session = undefined;
    }).connect(transport);
    return transport.handleRequest(request);
  });
  const program =
    "return [await s.hello(), await s.hello().catch((error) => error.message), await s.hello()]";
  const { result } = await run({ s: { url: server.url, startupTimeout: 2000 } }, program);
  expect(result).toEqual(["hi", expect.stringContaining("no new session within 2000 ms"), "hi"]);
});

test("a remote server may speak the older SSE transport, whether or not its entry says so, and end a session", async () => {
  const transports = new Map();
  const server = createServer((request, response) => {
    if (request.method === "GET") {
      const transport = new SSEServerTransport("/post", response);
      transports.set(`/post?sessionId=${transport.sessionId}`, transport);
      return greeter(() => setTimeout(() => response.end(), 20)).connect(transport);
    }
    return transports.get(request.url)?.handlePostMessage(request, response) ?? response.writeHead(405).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}/sse`;
  const { result } = await run(
    { a: { type: "sse", url }, b: { url } },
    "return [await a.hello(), await b.hello(), await new Promise((go) => setTimeout(go, 300)).then(a.hello)]",
  );
  server.closeAllConnections();
  expect([result, transports.size]).toEqual([["hi", "hi", "hi"], 3]);
});

test("a remote server's reason for a refusal is shown, without the key that it quotes", async () => {
  using server = listen(
    ({ headers }) => new Response(`No workspace\nfor ${headers.get("x-api-key")}`, { status: 400 }),
  );
  const { stderr } = await run({ s: { url: server.url, headers: { "x-api-key": "sk-12345" } } }, "return 1");
  expect(stderr).toContain("HTTP 400 (No workspace for [hidden]).");
});
