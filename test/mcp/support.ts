import { afterAll } from "bun:test";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

/** Starting several processes on a busy machine takes longer than the default 5 s. */
export const SLOW = 60_000;
export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const script = (path, args) => ({ command: process.execPath, args: [path, ...args] });
export const fixture = (...args) => script(join(import.meta.dir, "fixture-server.ts"), args);
export const command = (...args) => script(join(import.meta.dir, "../../src/cli/main.ts"), args);
export const official = (name, ...args) =>
  script(Bun.resolveSync(`@modelcontextprotocol/server-${name}/dist/index.js`, import.meta.dir), args);

const info = { name: "test", version: "1" };
const version2 = (mode) => ({
  Stdio: StdioClientTransport,
  Http: StreamableHTTPClientTransport,
  create: (capabilities = {}) => new Client(info, { capabilities, versionNegotiation: { mode } }),
  elicit: "elicitation/create",
});
export const sdks = {
  "1.x": {
    Stdio: Stdio1,
    Http: Http1,
    create: (capabilities = {}) => new Client1(info, { capabilities }),
    elicit: ElicitRequestSchema,
  },
  "2.x": version2("legacy"),
  "2.x on revision 2026-07-28": version2({ pin: "2026-07-28" }),
};

/** Call at the top of a file or a `describe`. What it makes is ended after the tests, last first. */
export function resources() {
  const stack = new AsyncDisposableStack();
  afterAll(() => stack.disposeAsync(), SLOW);

  function spawn({ command, args }, options = {}) {
    const child = Bun.spawn([command, ...args], { stdout: "pipe", stderr: "pipe", ...options });
    return stack.adopt(child, () => {
      child.kill();
      return child.exited;
    });
  }

  return {
    use: (value) => stack.use(value),
    spawn,
    folder: () =>
      stack.adopt(realpathSync(mkdtempSync(join(tmpdir(), "codemode mcp "))), (path) =>
        rmSync(path, { recursive: true }),
      ),
    /** `server` is a URL or a command. */
    async connect(sdk, server, { onElicit, headers } = {}) {
      const client = sdk.create(onElicit && { elicitation: {} });
      if (onElicit) client.setRequestHandler(sdk.elicit, ({ params }) => onElicit(params));
      stack.defer(() => client.close());
      await client.connect(
        server instanceof URL
          ? new sdk.Http(server, { requestInit: { headers } })
          : new sdk.Stdio({ ...server, stderr: "ignore" }),
      );
      return client;
    },
    httpFixture: () => urlIn(spawn(fixture("--http")).stdout),
  };
}

/** Reads a process's output up to the first URL. */
export async function urlIn(stream) {
  let text = "";
  for await (const chunk of stream.values({ preventCancel: true })) {
    text += Buffer.from(chunk);
    const [url] = /http:\S+(?=\n)/.exec(text) ?? [];
    if (url) return new URL(url);
  }
  throw new Error(`No URL in: ${text}`);
}

/** Calls `run_code` and parses the model's text. */
export async function runOver(client, code) {
  const { content } = await client.callTool({ name: "run_code", arguments: { code } });
  return JSON.parse(content[0].text);
}
