import { expect, jest, test } from "bun:test";
import { join } from "node:path";
import { command, fixture, official, runOver, SLOW, sdks, urlIn } from "../mcp/support";
import { isRunning, until } from "../support/sandbox";
import { project } from "./support";

jest.setTimeout(SLOW);
const { cli, connect, cwd, spawn, write } = project();

test.each(["1.x", "2.x on revision 2026-07-28"])(
  "SDK %s reaches real servers over stdio",
  async (version) => {
    write("hello", "note.txt");
    const memory = { ...official("memory"), env: { MEMORY_FILE_PATH: join(cwd, `${version}.jsonl`) } };
    const config = write({ mcpServers: { files: official("filesystem", "."), memory } });
    const client = await connect(sdks[version], command("serve", config));
    const { tools } = await client.listTools();
    expect(tools).toMatchObject([{ name: "run_code", description: expect.stringContaining("read_graph") }]);
    const code = `
    const { content } = await files.read_text_file({ path: "note.txt" });
    await memory.create_entities({ entities: [{ name: content, entityType: "note", observations: [] }] });
    return (await memory.read_graph()).entities[0].name`;
    expect(await runOver(client, code)).toEqual({ ok: true, result: "hello" });
  },
);

test("a client's cancellation reaches the server behind the gateway", async () => {
  const client = await connect(sdks["2.x"], command("serve", write({ mcpServers: { s: fixture() } })));
  const counts = async () => (await runOver(client, "return s.counts()")).result;
  const controller = new AbortController();
  const call = { name: "run_code", arguments: { code: "return s.wait()" } };
  client.callTool(call, { signal: controller.signal }).catch(() => {});
  await until(async () => (await counts()).waiting === 1);
  controller.abort();
  await until(async () => (await counts()).cancelled === 1);
});

test("over HTTP it takes its token from the environment, and a signal ends it with its servers", async () => {
  // The shell stays as the server's parent, as npx does, and the server ignores SIGTERM.
  const { command: program, args } = fixture("--stubborn");
  const config = write({
    mcpServers: { s: { command: "sh", args: ["-c", '"$@"; :', "sh", program, ...args] } },
  });
  const env = { ...process.env, BUN_CODEMODE_TOKEN: "s3cret" };
  const child = spawn(command("serve", config, "--port", "0"), { env });
  const url = await urlIn(child.stderr);
  expect((await fetch(url, { method: "POST" })).status).toBe(401);
  const client = await connect(sdks["1.x"], url, { headers: { authorization: "Bearer s3cret" } });
  const { result } = await runOver(client, "return s.about()");
  expect(result.env).not.toContainKey("BUN_CODEMODE_TOKEN");

  child.kill("SIGTERM");
  expect(await child.exited).toBe(143);
  await until(() => !isRunning(result.pid));
});

test("on stdio it exits with 0 when its input ends, having written nothing but the protocol", async () => {
  const { code, stdout } = await cli(["serve", write({ mcpServers: { s: fixture() } })]);
  expect([code, stdout]).toEqual([0, ""]);
});

test("a port in use, or a public name without a token, is an error", async () => {
  using taken = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const config = write({ mcpServers: {} });
  const busy = await cli(["serve", config, "--port", `${taken.port}`]);
  expect([busy.code, busy.stderr]).toEqual([1, expect.stringContaining(`${taken.port}`)]);
  const open = await cli(["serve", config, "--port", "0", "--allow-host", "proxy.example"]);
  expect([open.code, open.stderr]).toEqual([1, expect.stringContaining("BUN_CODEMODE_TOKEN")]);
});
