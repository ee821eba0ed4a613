// Usage: bun bench/gateway.ts
// The same work by each route to one MCP server, and the time until each route gives its first result.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { measure } from "mitata";
import { codeModeTool } from "../src";
import { mcpTools } from "../src/mcp";

type Echo = (input: { message: string }) => Promise<string>;
/** Does a workload, and gives its number. */
type Route = (work: Work) => Promise<unknown>;
type Work = (echo: Echo) => Promise<number>;

const WORKLOADS: Record<string, [Work, number]> = {
  "no call": [async () => 1, 1],
  "1 call": [async (echo) => (await echo({ message: "a" })).length, 7],
  "20 calls in a row": [
    async (echo) => {
      let message = "";
      for (let n = 0; n < 20; n++) message = await echo({ message });
      return message.length;
    },
    120,
  ],
  "30 calls at once": [
    async (echo) => (await Promise.all(Array.from({ length: 30 }, () => echo({ message: "a" })))).length,
    30,
  ],
  "1 call, 1 MB each way": [async (echo) => (await echo({ message: "é".repeat(5e5) })).length, 500_006],
};

const everything = Bun.resolveSync("@modelcontextprotocol/server-everything/dist/index.js", import.meta.dir);
const server = { command: process.execPath, args: [everything] };
const folder = mkdtempSync(join(tmpdir(), "codemode-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const config = join(folder, "mcp.json");
await Bun.write(config, JSON.stringify({ mcpServers: { everything: server } }));
const serve = [join(import.meta.dir, "../src/cli/main.ts"), "serve", config];

const codeOf = (work: Work) => `return (${work})(everything.echo)`;

async function connect(stack: AsyncDisposableStack, to: string[] | URL, mode: "legacy" | "auto" = "legacy") {
  const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode } });
  stack.defer(() => client.close());
  await client.connect(
    to instanceof URL
      ? new StreamableHTTPClientTransport(to)
      : new StdioClientTransport({ command: process.execPath, args: to, stderr: "ignore" }),
  );
  return client;
}

async function textOf(client: Client, name: string, input: Record<string, unknown>): Promise<string> {
  const [block] = (await client.callTool({ name, arguments: input })).content;
  return block?.type === "text" ? block.text : "";
}

function throughGateway(client: Client): Route {
  return async (work) => JSON.parse(await textOf(client, "run_code", { code: codeOf(work) })).result;
}

async function listen(stack: AsyncDisposableStack): Promise<URL> {
  const child = stack.use(Bun.spawn([process.execPath, ...serve, "--port", "0"], { stderr: "pipe" }));
  let log = "";
  for await (const chunk of child.stderr.values({ preventCancel: true })) {
    log += Buffer.from(chunk);
    const [url] = /http:\S+(?=\n)/.exec(log) ?? [];
    if (url) return new URL(url);
  }
  throw new Error(log);
}

const ROUTES: Record<string, (stack: AsyncDisposableStack) => Promise<Route>> = {
  async "SDK alone"(stack) {
    const client = await connect(stack, server.args);
    return (work) => work((input) => textOf(client, "echo", input));
  },
  async mcpTools(stack) {
    const tools = { everything: await mcpTools(await connect(stack, server.args)) };
    const tool = stack.use(codeModeTool({ tools }));
    return async (work) => (await tool.run(codeOf(work))).result;
  },
  stdio: async (stack) => throughGateway(await connect(stack, serve)),
  "HTTP 2025": async (stack) => throughGateway(await connect(stack, await listen(stack))),
  "HTTP 2026": async (stack) => throughGateway(await connect(stack, await listen(stack), "auto")),
};

const table: Record<string, Record<string, number>> = {};
function record(row: string, column: string, ms: number): void {
  table[row] = { ...table[row], [column]: Number(ms.toFixed(2)) };
}

for (const [column, open] of Object.entries(ROUTES)) {
  await using stack = new AsyncDisposableStack();
  const startedAt = performance.now();
  const route = await open(stack);
  await route((echo) => echo({ message: "" }).then(Number));
  record("start to first result, once", column, performance.now() - startedAt);
  for (const [row, [work, expected]] of Object.entries(WORKLOADS)) {
    const checked = async () => {
      const result = await route(work);
      if (result !== expected) throw new Error(`${row} by ${column} gave ${result}, not ${expected}.`);
    };
    record(row, column, (await measure(checked, { gc: false })).p50 / 1e6);
  }
}
console.log("Median ms. The last three columns go through `bun-codemode serve`.");
console.table(table);
