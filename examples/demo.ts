import { Type } from "@sinclair/typebox";
import { codeModeTool, defineTool } from "bun-codemode";

const Order = Type.Object({ id: Type.Integer(), customerId: Type.Integer(), total: Type.Number() });
const Customer = Type.Object({ id: Type.Integer(), company: Type.String() });

const orders = Array.from({ length: 5000 }, (_, id) => ({
  id,
  customerId: id % 97,
  total: (id * 7919) % 500,
  year: 2020 + (id % 6),
}));

await using runCode = codeModeTool({
  tools: {
    list_orders: defineTool({
      description: "Every order of one year.",
      parameters: Type.Object({ year: Type.Integer({ minimum: 2020 }) }),
      returns: Type.Array(Order),
      handler: ({ year }) => orders.filter((order) => order.year === year),
    }),
    get_customer: defineTool({
      description: "One customer.",
      parameters: Type.Object({ id: Type.Integer() }),
      returns: Customer,
      handler: ({ id }) => ({ id, company: `Company ${id}` }),
    }),
  },
});

// Stands in for what a model writes when asked for the three best customers of 2025.
const code = `const spent = new Map();
for (const { customerId, total } of await list_orders({ year: 2025 })) {
  spent.set(customerId, (spent.get(customerId) ?? 0) + total);
}
const best = [...spent].sort((a, b) => b[1] - a[1]).slice(0, 3);
return Promise.all(best.map(async ([id, total]) => ({ ...(await get_customer({ id })), total })));`;

const result = await runCode.run(code);

console.log(`# What the model is told\n\n${runCode.description}\n`);
console.log(`# The program\n\n${code}\n`);
console.log(`# The calls, on the ${result.backend} backend\n`);
for (const { name, args } of result.toolCalls) console.log(`${name}(${JSON.stringify(args[0])})`);
console.log(`\n# What the model gets back\n\n${runCode.reply(result)}`);
process.exitCode = result.ok ? 0 : 1;
