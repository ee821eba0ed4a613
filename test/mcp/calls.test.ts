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

test.each([
  [{}, 1],
  [{ parallelWrites: true }, 3],
])("with the options %j, %d of a server's writes are under way at once", async (options, expected) => {
  const server = new McpServer({ name: "writer", version: "1" });
  let [active, most] = [0, 0];
  server.registerTool("write", { annotations: { readOnlyHint: false, openWorldHint: false } }, async () => {
    most = Math.max(most, ++active);
    await Bun.sleep(20);
    active--;
    return { content: [] };
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = sdks["2.x"].create();
  await Promise.all([server.connect(far), client.connect(near)]);
  const { write } = await mcpTools(client, options);
  await Promise.all([write.execute(), write.execute(), write.execute()]);
  await client.close();
  expect(most).toBe(expected);
});
