// Usage: bun bench/adapters.ts [ffi|worker]
// Calls each adapter's tools as its SDK does, without a model. "none" is the same work with no adapter.
import { RunContext } from "@openai/agents";
import { Type } from "@sinclair/typebox";
import { measure } from "mitata";
import { type Backend, codeModeTool, defineTool, image, ToolSearch } from "../src";
import { aiTools } from "../src/adapters/ai";
import { anthropicTools } from "../src/adapters/anthropic";
import { chatTools, responsesTools, type ToolSources } from "../src/adapters/openai";
import { agentsTools } from "../src/adapters/openai-agents";

type Call = (name: string, input: object) => unknown;

const controller = new AbortController();
const { signal } = controller;

const adapters: Record<string, (sources: ToolSources) => Call> = {
  ai(sources) {
    const tools = aiTools(sources);
    return async (name, input) => {
      const call = { toolCallId: "1", messages: [], context: undefined, abortSignal: signal };
      const output = await tools[name]?.execute?.(input, call);
      return tools[name]?.toModelOutput?.({ toolCallId: "1", input, output });
    };
  },
  anthropic(sources) {
    const tools = anthropicTools(sources);
    return (name, input) => tools.find((tool) => tool.name === name)?.run(input, { signal } as never);
  },
  chat(sources) {
    const tools = chatTools(sources).map((tool) => tool.function);
    const runner = { controller, messages: [], on() {} };
    return (name, input) =>
      tools.find((tool) => tool.name === name)?.function(JSON.stringify(input), runner as never, undefined);
  },
  responses(sources) {
    const tools = responsesTools(sources);
    return (name, input) =>
      tools.answer(
        { output: [{ type: "function_call", call_id: "1", name, arguments: JSON.stringify(input) }] },
        { signal },
      );
  },
  agents(sources) {
    const tools = agentsTools(sources);
    const context = new RunContext();
    return (name, input) =>
      tools.find((tool) => tool.name === name)?.invoke(context, JSON.stringify(input), { signal });
  },
};

const table = Array.from({ length: 5000 }, (_, id) => ({ id, name: `Zoë 天気 ${id}`, total: id % 500 }));
const picture = image(crypto.getRandomValues(new Uint8Array(2 ** 20)), "image/png");
const rows = defineTool({
  description: "Some rows.",
  parameters: Type.Object({ count: Type.Integer() }),
  handler: ({ count }) => table.slice(0, count),
});
const shot = defineTool({ description: "A picture.", parameters: Type.Object({}), handler: () => picture });
const catalog = (size: number) =>
  Array.from({ length: size }, (_, index) =>
    defineTool({ ...rows, name: `list_rows_${index}`, description: `Rows of table ${index}.` }),
  );

const backend = (Bun.argv[2] ?? "auto") as Backend;
await using runCode = codeModeTool({ backend, tools: { rows, shot } });

async function printRow(label: string, alone: () => unknown, through: (adapter: string) => () => unknown) {
  let line = label.padEnd(32);
  for (const work of [alone, ...Object.keys(adapters).map(through)]) {
    const { p50 } = await measure(async () => await work(), { min_cpu_time: 250e6 });
    line += (p50 / 1e6).toFixed(3).padStart(11);
  }
  console.log(line);
}

async function timeCall(label: string, name: string, input: object, alone: () => unknown) {
  const calls = new Map<string, Call>();
  for (const [adapter, make] of Object.entries(adapters)) {
    const call = make({ run_code: runCode, rows });
    const answer = JSON.stringify(await call(name, input));
    if (!answer.includes('ok\\":true')) throw new Error(`${label} failed through ${adapter}: ${answer}`);
    calls.set(adapter, call);
  }
  await printRow(label, alone, (adapter) => () => calls.get(adapter)?.(name, input));
}

const heading = ["none", ...Object.keys(adapters)].map((name) => name.padStart(11)).join("");
console.log(`median ms, ${runCode.stats().backend} backend`.padEnd(32) + heading);
for (const [label, code] of [
  ["run_code: 1 + 1", "return 1 + 1"],
  ["run_code: 20 rows", "return rows({ count: 20 })"],
  ["run_code: 5,000 rows, cut", "return rows({ count: 5000 })"],
  ["run_code: a 1 MB image", "return shot()"],
] as const) {
  await timeCall(label, "run_code", { code }, () => runCode.handler({ code }, { signal }));
}
for (const count of [20, 5000]) {
  const alone = async () => JSON.stringify(await rows.execute({ count }, { signal }));
  await timeCall(`direct call: ${count.toLocaleString("en")} rows`, "rows", { count }, alone);
}
for (const size of [200, 2000]) {
  const deferred = catalog(size);
  await printRow(
    `set-up: ${size.toLocaleString("en")} deferred tools`,
    () => new ToolSearch(deferred),
    (adapter) => () => adapters[adapter]?.({ tool_search: new ToolSearch(deferred) }),
  );
}
