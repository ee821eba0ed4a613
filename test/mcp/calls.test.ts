import { describe, expect, jest, test } from "bun:test";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { codeModeTool } from "../../src";
import { mcpTools } from "../../src/mcp";
import { resultOf, until } from "../support/sandbox";
import { fixture, resources, SLOW, sdks } from "./support";

jest.setTimeout(SLOW);

describe.each(Object.entries(sdks))("calls through SDK %s", (_, sdk) => {
  const { connect, httpFixture, use } = resources();
  async function toolFor(address) {
    const server = await mcpTools(await connect(sdk, address));
    return { server, tool: use(codeModeTool({ tools: { server }, timeout: 20_000 })) };
  }

  test("aborting a run cancels its waiting call on the server, and no other", async () => {
    const { server, tool } = await toolFor(fixture());
    const controller = new AbortController();
    const running = tool.run("await server.counts(); return await server.wait()", controller);
    await until(async () => (await server.counts.execute()).waiting === 1);
    controller.abort();
    expect((await running).error.kind).toBe("aborted");
    await until(async () => (await server.counts.execute()).cancelled === 1);
  });

  test("a call outlasts the SDK's 60 s default", async () => {
    const { server } = await toolFor(fixture());
    await server.counts.execute();
    const controller = new AbortController();
    jest.useFakeTimers();
    const waiting = server.wait.execute({}, controller).catch((error) => error.message);
    try {
      while ((await server.counts.execute()).waiting === 0);
      jest.advanceTimersByTime(3_600_000);
    } finally {
      jest.useRealTimers();
    }
    await server.counts.execute();
    controller.abort(new Error("still waiting"));
    expect(await waiting).toBe("still waiting");
  });

  test.each(["stdio", "HTTP"])(
    "a server that dies on %s gives errors that the code can catch",
    async (kind) => {
      const { tool } = await toolFor(kind === "stdio" ? fixture() : await httpFixture());
      const code = `
      const failed = (call) => call.then(() => false, (error) => error instanceof Error);
      return [await server.write({ value: 1 }), await failed(server.die()), await failed(server.counts())]`;
      expect(await resultOf(tool, code)).toEqual([{ wrote: 1 }, true, true]);
    },
  );
});

describe.each(["2.x", "2.x on revision 2026-07-28"])("behind a proxy, through SDK %s", (name) => {
  const { connect, httpFixture, use } = resources();

  test("a reply that ends without a result fails its call, and no other", async () => {
    const upstream = await httpFixture();
    const proxy = use(
      Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        async fetch(request) {
          const body = await request.text();
          if (body.includes("cut me"))
            return new Response(": \n\n", { headers: { "content-type": "text/event-stream" } });
          request.headers.delete("host");
          return fetch(upstream, { method: request.method, headers: request.headers, ...(body && { body }) });
        },
      }),
    );
    const client = await connect(sdks[name], proxy.url);
    const faults = [];
    client.onerror = (error) => faults.push(error);
    const { write } = await mcpTools(client, { parallelWrites: true });
    const outcomes = ["cut me", 1].map((value) => write.execute({ value }).catch((error) => error.message));
    expect(await Promise.all(outcomes)).toEqual([expect.stringContaining("without a result"), { wrote: 1 }]);
    expect([await write.execute({ value: 2 }), faults]).toEqual([{ wrote: 2 }, []]);
  });
});

describe("a server's writes", () => {
  const { use } = resources();

  async function writer(options = {}) {
    const server = new McpServer({ name: "writer", version: "1" });
    const seen = { active: 0, most: 0, onWrite() {} };
    server.registerTool("write", { annotations: { readOnlyHint: false, openWorldHint: false } }, async () => {
      seen.most = Math.max(seen.most, ++seen.active);
      seen.onWrite();
      await Bun.sleep(20);
      seen.active--;
      return { content: [] };
    });
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = sdks["2.x"].create();
    await Promise.all([server.connect(far), client.connect(near)]);
    use({ [Symbol.asyncDispose]: () => client.close() });
    return { seen, ...(await mcpTools(client, options)) };
  }

  test.each([
    [{}, 1],
    [{ parallelWrites: true }, 3],
  ])("with the options %j, %d are under way at once", async (options, expected) => {
    const { seen, write } = await writer(options);
    await Promise.all([write.execute(), write.execute(), write.execute()]);
    expect(seen.most).toBe(expected);
  });

  test("one that was cancelled is given time to end", async () => {
    const { seen, write } = await writer();
    const controller = new AbortController();
    seen.onWrite = () => controller.abort();
    const outcomes = await Promise.allSettled([write.execute({}, controller), write.execute()]);
    expect([outcomes.map(({ status }) => status), seen.most]).toEqual([["rejected", "fulfilled"], 1]);
  });
});
