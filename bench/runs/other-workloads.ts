import type { Tools } from "./workloads.ts";

const users = Array.from({ length: 2000 }, (_, n) => ({
  id: `u_${n}`,
  email: `user${n}@example.com`,
  profile: { city: ["Zürich", "東京", "Lima"][n % 3], age: 20 + (n % 50) },
  tags: ["a", "b"],
}));
const log = Array.from(
  { length: 3000 },
  (_, n) => `${n % 7 ? "INFO" : "ERROR"} request ${n} took ${n % 300} ms`,
).join("\n");

export const tools: Tools = {
  get_user: async ({ id }: { id: number }) => users[id],
  find_users: async ({ limit }: { limit: number }) => ({ total: limit, items: users.slice(0, limit) }),
  read_log: async () => log,
  count: async (items: unknown[]) => (await items).length,
};

/** Nested and non-ASCII data, text, and data on its way out. */
export const WORKLOADS: Record<string, string> = {
  "split and map a string": `return "hello wide world".split(" ").map((word) => word.toUpperCase());`,
  "find 10 users, fetch one": `
    const { items } = await find_users({ limit: 10 });
    const user = await get_user({ id: items.filter(({ profile }) => profile.age > 24).length });
    return \`\${user.id} <\${user.email}>\`;`,
  "50 calls to a handler that awaits": `
    let total = 0;
    while (total < 100) total += await count([total, "x"]);
    return total;`,
  "12 users in Promise.all": `
    const found = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((id) => get_user({ id })));
    return found.map((user) => user.email);`,
  "2,000 nested users in, counted": `
    const cities = {};
    for (const { profile } of (await find_users({ limit: 2000 })).items) cities[profile.city] = (cities[profile.city] ?? 0) + 1;
    return cities;`,
  "3,000 lines of text in, filtered": `return (await read_log({})).split("\\n").filter((line) => line.includes("ERROR")).length;`,
  "2,000 users from one tool to another": "return await count((await find_users({ limit: 2000 })).items);",
};
