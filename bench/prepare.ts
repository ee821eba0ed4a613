// Usage: bun bench/prepare.ts
// What each way of writing a program adds to a run, and what the model's text adds to a result.
import { measure } from "mitata";
import { codeModeTool } from "../src";
import { median } from "./median";

const TYPESCRIPT = `interface Order {
  id: string;
  customer: { name: string; tier: "gold" | "silver" };
  lines: { sku: string; price: number; quantity: number }[];
}
type Totals = Record<string, { orders: number; revenue: number }>;

const orders: Order[] = await echo([]);
const totals: Totals = {};

function revenueOf(order: Order): number {
  return order.lines.reduce((sum: number, line) => sum + line.price * line.quantity, 0);
}

// Group the orders by customer.
for (const order of orders) {
  const entry = (totals[order.customer.name] ??= { orders: 0, revenue: 0 });
  entry.orders += 1;
  entry.revenue += revenueOf(order);
}

const ranked = Object.entries(totals)
  .map(([name, total]): [string, number] => [name, total.revenue])
  .sort((a, b) => b[1] - a[1])
  .slice(0, 5);
const seen = new Set<string>(ranked.map(([name]) => name));
return {
  best: ranked.map(([name, revenue]) => name + ": " + revenue.toFixed(2)),
  count: seen.size as number,
};`;

const JAVASCRIPT = new Bun.Transpiler({ loader: "ts" })
  .transformSync(`async function main() {${TYPESCRIPT}}`)
  .replace(/^.*\n|\}\n$/g, "");

const FORMS = {
  JavaScript: JAVASCRIPT,
  TypeScript: TYPESCRIPT,
  "TypeScript in a fence": `Here it is:\n\`\`\`ts\n${TYPESCRIPT}\n\`\`\``,
  "JavaScript in an arrow": `async () => {${JAVASCRIPT}}`,
  "JavaScript in main": `async function main() {${JAVASCRIPT}}\nmain()`,
  "TypeScript in main": `async function main() {${TYPESCRIPT}}\nmain()`,
};

const rows = (count: number) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    name: `Product ${id}`,
    price: id * 1.25,
    tags: ["a", "b"],
  }));

const RESULTS = {
  "20 rows": rows(20),
  "20 rows and a Date": { at: new Date(0), rows: rows(20) },
  "5,000 rows": rows(5_000),
  "50,000 rows": rows(50_000),
  "50,000 keys": Object.fromEntries(rows(50_000).map((row) => [row.name, row])),
  "1 MB of text": { done: true, text: "A line.\n".repeat(2 ** 17) },
};

const ROUNDS = 300;
const tools = {
  echo: { description: "Echo.", tsSignature: "(x: unknown) => Promise<unknown>", handler: (x: unknown) => x },
};

const rounded = (ms: number): number => Number(ms.toFixed(3));
let serial = 0;

async function timeForms(backend: "ffi" | "worker"): Promise<void> {
  await using tool = codeModeTool({ tools, backend });
  const time = async (program: string): Promise<number> => {
    // No two programs are the same, so that no cache helps.
    const code = program.replace("echo([])", `echo([], ${serial++})`);
    await Bun.sleep(1);
    const { error, durationMs } = await tool.run(code);
    if (error) throw new Error(error.message);
    return durationMs;
  };
  await time(JAVASCRIPT);
  console.log(`${backend}: the first TypeScript program takes ${(await time(TYPESCRIPT)).toFixed(1)} ms`);

  // The forms take turns, so that each meets the same isolates at the same ages.
  const forms = Object.entries(FORMS).map(([name, code]) => ({ name, code, times: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++)
    for (const { code, times } of forms) times.push(await time(code));
  const base = median(forms[0]?.times ?? []);
  console.table(
    forms.map(({ name, times }) => ({
      form: name,
      "median ms": rounded(median(times)),
      "added ms": rounded(median(times) - base),
    })),
  );
}

async function timeReplies(): Promise<void> {
  await using tool = codeModeTool({ tools });
  const run = await tool.run("return 1");
  const table = [];
  for (const [name, result] of Object.entries(RESULTS)) {
    const { p50 } = await measure(() => tool.reply({ ...run, result }));
    table.push({ result: name, "ms to write the model's text": rounded(p50 / 1e6) });
  }
  console.table(table);
}

await timeForms("ffi");
await timeForms("worker");
await timeReplies();
