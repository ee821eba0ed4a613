// Usage: bun bench/types.ts <folder of JSON files, each an MCP server's reply to tools/list>
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { experimental_createCodeModeTool } from "@ai-sdk/code-mode";
import { jsonSchema } from "ai";
import { countTokens } from "gpt-tokenizer";
import { defineTool } from "../src";
import { catalogOf } from "../src/tools/catalog";
import { declareTools } from "../src/tools/declarations";
import { compile } from "../test/tools/compiler";
import { descriptionFact, FACT_KINDS, factsOf, splitComments } from "./types-facts";

interface Listed {
  server: string;
  name: string;
  description?: string;
  inputSchema: object;
  outputSchema?: object;
}

const [folder = ""] = Bun.argv.slice(2);
const files = existsSync(folder) ? [...new Bun.Glob("*.json").scanSync(folder)].sort() : [];
if (files.length === 0) {
  console.error("Usage: bun bench/types.ts <folder of JSON files, each an MCP server's reply to tools/list>");
  process.exit(1);
}
const listed: Listed[] = [];
for (const file of files) {
  const { tools } = await Bun.file(join(folder, file)).json();
  if (!Array.isArray(tools))
    throw new Error(`${file} is not a reply to tools/list: it has no "tools" array.`);
  for (const tool of tools) listed.push({ ...tool, server: basename(file, ".json") });
}

function ours(tools: Listed[]): string {
  const define = ({ name, description = "", inputSchema, outputSchema }: Listed) =>
    [
      name,
      defineTool({ description, parameters: inputSchema, returns: outputSchema, handler() {} }),
    ] as const;
  const servers = Array.from(
    Map.groupBy(tools, ({ server }) => server),
    ([server, list]) => [server, Object.fromEntries(list.map(define))],
  );
  return declareTools(catalogOf(Object.fromEntries(servers)));
}

/** Only the declarations: its instructions and its example of each call are left out. */
function peer(tools: Listed[]): string {
  const uses = Map.groupBy(tools, ({ name }) => name);
  const entries = tools.map(({ server, name, description, inputSchema, outputSchema }) => [
    uses.get(name)?.length === 1 ? name : `${server}_${name}`,
    {
      description,
      inputSchema: jsonSchema(inputSchema),
      outputSchema: outputSchema && jsonSchema(outputSchema),
    },
  ]);
  const prompt = String(experimental_createCodeModeTool(Object.fromEntries(entries)).description);
  return prompt.slice(
    prompt.indexOf("declare const tools"),
    prompt.lastIndexOf("\n```\n\nTool call examples:"),
  );
}

const facts = listed.map(({ description, inputSchema, outputSchema }) => [
  ...(description ? [descriptionFact(description)] : []),
  ...factsOf(inputSchema),
  ...factsOf(outputSchema),
]);

async function measure(print: (tools: Listed[]) => string): Promise<Record<string, string | number>> {
  const whole = print(listed);
  // A fact counts only if the tool's own declaration shows it.
  const alone = listed.map((tool) => print([tool]));
  const [wholeErrors, ...errors] = await compile([whole, ...alone]);
  const lost = alone
    .map(splitComments)
    .flatMap((text, index) => facts[index]?.filter(({ isShown }) => !isShown(text)) ?? []);
  const count = (list: { kind: string }[], kind: string) => list.filter((fact) => fact.kind === kind).length;
  return {
    [`tools that compile, of ${listed.length}`]: errors.filter((list) => list.length === 0).length,
    "compile errors in the whole": wholeErrors?.length ?? 0,
    ...Object.fromEntries(
      FACT_KINDS.map((kind) => [`${kind} lost, of ${count(facts.flat(), kind)}`, count(lost, kind)]),
    ),
    bytes: Buffer.byteLength(whole),
    "tokens (o200k)": countTokens(whole),
  };
}

const [us, them] = [await measure(ours), await measure(peer)];
console.table(
  Object.fromEntries(
    Object.keys(us).map((row) => [row, { "bun-codemode": us[row], "@ai-sdk/code-mode": them[row] }]),
  ),
);
