import { beforeAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { codeModeTool } from "../../src";
import { mcpTools } from "../../src/mcp";
import { resultOf } from "../support/sandbox";
import { official, PNG, resources, SLOW, sdks } from "./support";

describe.each(["1.x", "2.x"])("the official servers through SDK %s", (version) => {
  const { connect, folder, use } = resources();
  const root = folder();
  let tool;
  beforeAll(async () => {
    const open = async (server) => mcpTools(await connect(sdks[version], server));
    const [files, memory, everything] = await Promise.all([
      open(official("filesystem", root)),
      open({ ...official("memory"), env: { MEMORY_FILE_PATH: join(root, "memory.jsonl") } }),
      open(official("everything")),
    ]);
    tool = use(codeModeTool({ tools: { files, memory, everything }, deferredThreshold: 100, timeout: SLOW }));
  }, SLOW);

  test("one program moves data from one server to another", async () => {
    await Bun.write(join(root, "people.csv"), "Ada,engineer\n太郎,pilot");
    const code = `
      const { content } = await files.read_text_file({ path: "people.csv" });
      const rows = content.split("\\n").map((line) => line.split(","));
      await memory.create_entities({
        entities: rows.map(([name, entityType]) => ({ name, entityType, observations: [] })),
      });
      return (await memory.search_nodes({ query: "pilot" })).entities.map(({ name }) => name)`;
    expect(await resultOf(tool, code)).toEqual(["太郎"]);
  });

  test("writes that are made together are all kept, also after one that fails", async () => {
    await Bun.write(join(root, "list.txt"), "a b c");
    const code = `
      const names = ["a", "missing", "b", "c"];
      await Promise.allSettled(names.flatMap((name) => [
        memory.create_entities({ entities: [{ name, entityType: "letter", observations: [] }] }),
        files.edit_file({ path: "list.txt", edits: [{ oldText: name, newText: name.toUpperCase() }] }),
      ]));
      return (await memory.search_nodes({ query: "letter" })).entities.length`;
    expect(await resultOf(tool, code)).toBe(4);
    expect(await Bun.file(join(root, "list.txt")).text()).toBe("A B C");
  });

  test("an output schema gives the return type, and its value arrives", async () => {
    expect(tool.description).toMatch(/get_structured_content\([^)]*\): Promise<\{\s+temperature: number/);
    const weather = await resultOf(tool, 'return everything.get_structured_content({ location: "Chicago" })');
    expect(weather.temperature).toBeNumber();
  });

  test("bad input is refused with the field's name, and a server's error can be caught", async () => {
    expect((await tool.run("return everything.get_sum({ a: 1 })")).error.message).toMatch(
      /\bb\b.*(required|missing)/,
    );
    const code = 'return files.read_text_file({ path: "absent" }).catch((error) => error.message)';
    expect(await resultOf(tool, code)).toContain("ENOENT");
  });

  test(
    "the everything server works over Streamable HTTP",
    async () => {
      const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
      await createServer().server.connect(transport);
      const { url } = use(
        Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => transport.handleRequest(request) }),
      );
      await using remote = codeModeTool({ tools: { e: await mcpTools(await connect(sdks[version], url)) } });
      const code = 'return Promise.all([e.get_sum({ a: 1, b: 2 }), e.echo({ message: "天気" })])';
      expect(await resultOf(remote, code)).toEqual(["The sum of 1 and 2 is 3.", "Echo: 天気"]);
    },
    SLOW,
  );

  test("an image file becomes an attachment", async () => {
    await Bun.write(join(root, "dot.png"), Buffer.from(PNG, "base64"));
    const reply = await tool.handler({ code: 'return files.read_media_file({ path: "dot.png" })' });
    expect(reply.images).toEqual([{ type: "image", mimeType: "image/png", data: PNG }]);
    expect(reply.text).not.toContain(PNG);
  });
});
