// Usage: bun bench/search.ts <data folder>. Run `bun install` in bench/ first.

import MiniSearch from "minisearch";
import { measure } from "mitata";
import { codeModeTool, defineTool, MAX_MATCHES, ToolSearch } from "../src";
import { schemaText } from "../src/search/schema-text";
import { isStopWord, stemOf, wordsOf } from "../src/search/words";
import { median } from "./median";
import { dataFolder, mcpSet, PUBLIC_SETS, publicSet, type QuerySet, type ToolRecord } from "./search-data";

/** Both sides answer with the JSON that a model would read. */
type Search = (query: string) => string | Promise<string>;

const COLD_STARTS = 5;
const RUNS = 1_000;

const ENGINES: Record<string, (tools: ToolRecord[]) => Search> = {
  ToolSearch(tools) {
    const search = new ToolSearch(tools);
    return (query) => search.execute({ query });
  },
  MiniSearch(tools) {
    const index = new MiniSearch({
      fields: ["name", "description", "values", "prose"],
      tokenize: wordsOf,
      processTerm: (word) => (isStopWord(word) ? null : stemOf(word)),
      searchOptions: { boost: { name: 2, prose: 0.5 } },
    });
    index.addAll(tools.map((tool, id) => ({ id, ...tool, ...schemaText(tool.parameters) })));
    return (query) => {
      const best = index.search(query).slice(0, MAX_MATCHES);
      return JSON.stringify({ matched: best.length, tools: best.map(({ id }) => tools[id]) });
    };
  },
};

const percent = (part: number, whole: number): number => Number(((100 * part) / whole).toFixed(1));
const namesIn = (reply: string): string[] => JSON.parse(reply).tools.map(({ name }: ToolRecord) => name);

/** Each query is asked once, so no side gains from having seen it. */
async function quality(search: Search, { tools, queries }: QuerySet) {
  let recalled = 0;
  let firsts = 0;
  let ownFirsts = 0;
  const times: number[] = [];
  for (const { name } of tools) if (namesIn(await search(name))[0] === name) ownFirsts++;
  for (const { query, relevant, needed } of queries) {
    const start = Bun.nanoseconds();
    const reply = await search(query);
    times.push(Bun.nanoseconds() - start);
    const names = namesIn(reply);
    recalled += Math.min(1, relevant.filter((name) => names.includes(name)).length / needed);
    if (relevant.includes(names[0] as string)) firsts++;
  }
  return {
    "recall@8 %": percent(recalled, queries.length),
    "first right %": percent(firsts, queries.length),
    "own name first %": percent(ownFirsts, tools.length),
    "query µs": Math.round(median(times) / 1e3),
  };
}

/** In a new process each time: an index is built before the JIT has seen its code. */
function firstAnswerMs(engine: string, set: string): number {
  const times = Array.from({ length: COLD_STARTS }, () => {
    const { stdout, stderr, success } = Bun.spawnSync([
      process.execPath,
      import.meta.path,
      folder,
      engine,
      set,
    ]);
    if (!success) throw new Error(stderr.toString());
    return Number(stdout.toString());
  });
  return Math.round(median(times));
}

async function printFirstAnswerMs(engine: string, set: string): Promise<void> {
  const { tools, queries } = publicSet(folder, set);
  const start = performance.now();
  await ENGINES[engine]?.(tools)(queries[0]?.query ?? "");
  console.write(`${performance.now() - start}`);
}

function runCodeOver(records: ToolRecord[]) {
  const tools = records.map((record) => [record.name, defineTool({ ...record, handler: () => 1 })]);
  const pong = { description: "Answers.", tsSignature: "(n: number) => Promise<number>", handler: Number };
  return codeModeTool({ tools: { pong, ...Object.fromEntries(tools.slice(1)) } });
}

/** The sides take turns, so that a change in the machine's load falls on both. */
async function runCosts({ tools, queries }: QuerySet) {
  const sides = [tools.slice(0, 5), tools].map((records) => ({
    count: records.length,
    runCode: runCodeOver(records),
    calls: [] as number[],
    searches: [] as number[],
  }));
  const time = async ({ runCode }: (typeof sides)[number], code: string, times: number[]): Promise<void> => {
    await Bun.sleep(1);
    const start = Bun.nanoseconds();
    const { error } = await runCode.run(code);
    times.push(Bun.nanoseconds() - start);
    if (error) throw new Error(error.message);
  };
  for (let run = 0; run < RUNS; run++) {
    for (const side of sides) await time(side, `return await pong(${run})`, side.calls);
  }
  const large = sides[1] as (typeof sides)[number];
  for (const { query } of queries.slice(0, RUNS / 4)) {
    await time(large, `return await tool_search(${JSON.stringify(query)})`, large.searches);
  }
  await Promise.all(sides.map(({ runCode }) => runCode.dispose()));
  return sides.map(({ count, runCode, calls, searches }) => ({
    tools: count,
    "prompt characters": runCode.description.length,
    "run with one call µs": Math.round(median(calls) / 1e3),
    ...(searches.length > 0 && { "run with one search µs": Math.round(median(searches) / 1e3) }),
  }));
}

async function printTables(): Promise<void> {
  const sets = [...PUBLIC_SETS.map((name) => publicSet(folder, name)), mcpSet(folder)];
  const largest = sets.reduce((a, b) => (b.tools.length > a.tools.length ? b : a));
  const rows = [];
  for (const set of sets) {
    for (const [engine, open] of Object.entries(ENGINES)) {
      rows.push({ set: set.name, tools: set.tools.length, engine, ...(await quality(open(set.tools), set)) });
    }
  }
  console.table(rows);

  console.log(`Index and first answer, ${largest.tools.length} tools, in a new process:`);
  for (const engine of Object.keys(ENGINES))
    console.log(`  ${engine}: ${firstAnswerMs(engine, largest.name)} ms`);
  const { p50 } = await measure(() => new ToolSearch(largest.tools).execute({ query: "weather forecast" }));
  console.log(`A further ToolSearch over them, and its first answer: ${Math.round(p50 / 1e3)} µs`);

  console.table(await runCosts(largest));
}

const folder = dataFolder();
const [, coldEngine, coldSet] = Bun.argv.slice(2);
await (coldEngine && coldSet ? printFirstAnswerMs(coldEngine, coldSet) : printTables());
