// Does each task on the real filesystem and memory MCP servers, call by call and then through run_code.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { codeModeTool } from "bun-codemode";
import { mcpTools } from "bun-codemode/mcp";
import { Bill } from "./bill";
import { writeFiles } from "./files";
import { type Task, tasks } from "./tasks";

await using cleanup = new AsyncDisposableStack();
const folder = realpathSync(mkdtempSync(join(tmpdir(), "codemode-tokens-")));
cleanup.defer(() => rmSync(folder, { recursive: true }));
await writeFiles(folder);
const written = ["totals.json", "memory.jsonl"].map((name) => join(folder, name));

async function connect(server: string, ...args: string[]): Promise<Client> {
  const script = Bun.resolveSync(`@modelcontextprotocol/server-${server}/dist/index.js`, import.meta.dir);
  const env = { MEMORY_FILE_PATH: join(folder, "memory.jsonl") };
  const client = new Client({ name: "tokens", version: "1" });
  cleanup.defer(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [script, ...args], env, stderr: "ignore" }),
  );
  return client;
}

const [filesClient, memoryClient] = await Promise.all([connect("filesystem", folder), connect("memory")]);
const [files, memory] = await Promise.all([mcpTools(filesClient), mcpTools(memoryClient)]);
const runCode = cleanup.use(codeModeTool({ tools: { files, memory }, timeout: 30_000 }));
const definitions = Object.values({ ...files, ...memory }).map(({ name, description, parameters }) => {
  const { $schema: _dialect, ...schema } = parameters;
  return { name, description, parameters: schema };
});

/** The answer and all that the task wrote, which is removed for the next one. */
async function finish(bill: Bill, answer: string) {
  bill.modelSays(answer);
  const contents = await Promise.all(
    written.map((path) =>
      Bun.file(path)
        .text()
        .catch(() => null),
    ),
  );
  for (const path of written) rmSync(path, { force: true });
  return { bill, outcome: [answer, ...contents] };
}

async function callByCall(task: Task) {
  const bill = new Bill(definitions, task.prompt);
  const answer = await task.callByCall(async (...calls) => {
    bill.modelSays(calls.map(([name, input]) => JSON.stringify({ name, input })).join(""));
    const texts: string[] = [];
    for (const [name, input] of calls) {
      const client = name in files ? filesClient : memoryClient;
      const { content, isError } = await client.callTool({ name, arguments: { ...input } });
      const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
      if (isError) throw new Error(text);
      bill.toolSays(text);
      texts.push(text);
    }
    return texts;
  });
  return finish(bill, answer);
}

async function codeMode(task: Task) {
  const { description, input: parameters } = runCode;
  const bill = new Bill([{ name: "run_code", description, parameters }], task.prompt);
  const answer = await task.codeMode(async (code) => {
    bill.modelSays(JSON.stringify({ name: "run_code", input: { code } }));
    const text = String(await runCode.handler({ code }));
    const { ok, result } = JSON.parse(text);
    if (!ok) throw new Error(text);
    bill.toolSays(text);
    return result;
  });
  return finish(bill, answer);
}

const percent = (from: number, to: number): string =>
  `${to > from ? "+" : ""}${Math.round((to / from - 1) * 100)}%`;
const print = (name: string, cells: string[]): void =>
  console.log(name.padEnd(29) + cells.map((cell, column) => cell.padStart(column ? 23 : 11)).join(""));

console.log("Model turns are scripted. Tokens are o200k_base. Each cell is call by call → run_code.");
console.log("All tokens: input and output over every round trip, tool definitions included.");
console.log("Counted once: the conversation's final length, which is what a prompt cache cannot save.\n");
print("task", ["round trips", "all tokens", "counted once", "output tokens"]);
for (const task of tasks) {
  const [before, after] = [await callByCall(task), await codeMode(task)];
  if (!Bun.deepEquals(before.outcome, after.outcome)) throw new Error(`${task.name}: the two ways disagree.`);
  const tokens = (["total", "length", "output"] as const).map((key) => {
    const [from, to] = [before.bill[key], after.bill[key]];
    return `${from} → ${to} ${percent(from, to).padStart(5)}`;
  });
  print(task.name, [`${before.bill.trips} → ${after.bill.trips}`, ...tokens]);
  if (task !== tasks.at(-1)) continue;
  const { toolTokens } = before.bill;
  console.log(
    `\nDefinitions of the ${definitions.length} tools: ${toolTokens} → ${after.bill.toolTokens} tokens.`,
  );
}
