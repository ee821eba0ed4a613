// Runs an agent example with a scripted model, so that it needs no key and no network.
// Usage: bun examples/scripted/run.ts examples/anthropic.ts
import { resolve } from "node:path";
import { scriptedModel } from "./model";

const [example] = Bun.argv.slice(2);
if (!example) throw new Error("Usage: bun examples/scripted/run.ts <example>");

const code = `const cities = ["Oslo", "Lima", "Cairo"];
const reports = await Promise.all(cities.map((city) => get_weather({ city })));
return reports.sort((a, b) => b.celsius - a.celsius)[0];`;

interface Item {
  content?: string | Item[];
  output?: string;
}

/** The tool result that ends a request, in any of the three APIs. */
function resultIn({ content, output }: Item): string | undefined {
  return Array.isArray(content) ? resultIn(content[0] ?? {}) : (output ?? content);
}

let turns = 0;
using model = scriptedModel((request) => {
  if (turns++ === 0) return [{ name: "run_code", input: { code } }];
  return `The program gave ${resultIn(((request.messages ?? request.input) as Item[]).at(-1) ?? {})}`;
});

Object.assign(process.env, {
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: "scripted",
  OPENAI_BASE_URL: model.url,
  OPENAI_API_KEY: "scripted",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
});
await import(resolve(example));
