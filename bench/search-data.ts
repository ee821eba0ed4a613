import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { SHORT_QUERIES } from "./search-queries";

export interface ToolRecord {
  name: string;
  description: string;
  parameters: object;
}

export interface QuerySet {
  name: string;
  tools: ToolRecord[];
  /** `needed` is how many of the relevant tools make a full answer. */
  queries: { query: string; relevant: string[]; needed: number }[];
}

export const PUBLIC_SETS = ["toole", "bfcl-live", "seal", "acebench-zh"];

const USAGE = `Usage: bun bench/search.ts <data folder>

The folder holds:
  retrieval/<set>/tools.json     [{ name, description, parameters }]
  retrieval/<set>/queries.jsonl  { query, relevant: [name] } on each line
  mcp-tools/<server>.json        a server's reply to tools/list
for the sets ${PUBLIC_SETS.join(", ")}. docs/search.md gives their sources.`;

/** The folder named on the command line. Exits with the usage if it is not there. */
export function dataFolder(): string {
  const [folder = ""] = Bun.argv.slice(2);
  const needed = ["mcp-tools", ...PUBLIC_SETS.map((set) => join("retrieval", set))];
  if (folder && needed.every((path) => existsSync(join(folder, path)))) return folder;
  console.error(USAGE);
  process.exit(2);
}

export function publicSet(folder: string, name: string): QuerySet {
  // One set has a tool with the reserved name.
  const read = (file: string): string =>
    readFileSync(join(folder, "retrieval", name, file), "utf8").replaceAll('"tool_search"', '"tool-search"');
  const lines = Bun.JSONL.parse(read("queries.jsonl")) as { query: string; relevant: string[] }[];
  const queries = lines.map((line) => ({ ...line, needed: line.relevant.length }));
  return { name, tools: JSON.parse(read("tools.json")), queries };
}

/** Every server's tools in one pool, named as agents name them, with the short queries. */
export function mcpSet(folder: string): QuerySet {
  const files = readdirSync(join(folder, "mcp-tools")).filter((file) => file.endsWith(".json"));
  const tools = files.sort().flatMap((file) => {
    const listed: { tools: { name: string; description: string; inputSchema: object }[] } = JSON.parse(
      readFileSync(join(folder, "mcp-tools", file), "utf8"),
    );
    return listed.tools.map(({ name, description, inputSchema }) => ({
      name: `mcp__${basename(file, ".json")}__${name}`,
      description,
      parameters: inputSchema,
    }));
  });
  const names = tools.map(({ name }) => name);
  const queries = Object.entries(SHORT_QUERIES).map(([query, answers]) => ({
    query,
    relevant: names.filter((name) => answers.some((answer) => name.endsWith(`__${answer}`))),
    needed: 1,
  }));
  return { name: "mcp", tools, queries };
}
