// A server on the real SDK whose tools do what a test asks. Flags: --http, --modern-only, --stubborn.
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const has = (flag) => Bun.argv.includes(flag);
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const counts = { waiting: 0, cancelled: 0, written: [] };

const handlers = {
  reply: ({ result }) => result,
  about: () => text({ pid: process.pid, cwd: process.cwd(), args: Bun.argv.slice(2), env: process.env }),
  counts: () => text(counts),
  write({ value }) {
    counts.written.push(value);
    return text({ wrote: value });
  },
  wait(_input, signal) {
    counts.waiting++;
    return new Promise(() => signal.addEventListener("abort", () => counts.cancelled++));
  },
  async die() {
    await Bun.sleep(20);
    process.exit(3);
  },
};

function createServer() {
  const server = new Server({ name: "fixture", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({
    tools: Object.keys(handlers).map((name) => ({
      name,
      inputSchema: { type: "object" },
      annotations: { readOnlyHint: name !== "write" },
    })),
  }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
    handlers[params.name](params.arguments, mcpReq.signal),
  );
  return server;
}

if (has("--stubborn")) {
  process.on("SIGTERM", () => {});
  setTimeout(() => process.exit(), 60_000);
}
if (has("--http")) {
  const { fetch } = createMcpHandler(createServer, { responseMode: "sse" });
  console.log(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => fetch(request) }).url.href);
} else {
  serveStdio(createServer, { legacy: has("--modern-only") ? "reject" : "serve" });
}
