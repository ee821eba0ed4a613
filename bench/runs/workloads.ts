const rows = Array.from({ length: 5000 }, (_, id) => ({
  id,
  name: `Product ${id}`,
  category: `category-${id % 12}`,
  price: ((id * 7919) % 10_000) / 100,
  inStock: id % 3 !== 0,
}));

/** Every side gets these, as asynchronous globals. */
export type Tools = Record<string, (input: never) => Promise<unknown>>;

export const tools: Tools = {
  echo: async (value: unknown) => value,
  list_products: async (count: number) => rows.slice(0, count),
  get_product: async (id: number) => rows[id],
};

export const WORKLOADS = {
  "return 1+1": "return 1 + 1;",
  "fetch 20 rows, sort, fetch one": `
    const rows = await list_products(20);
    rows.sort((a, b) => b.price - a.price);
    return await get_product(rows[0].id);`,
  "100 calls in a row": `
    let sum = 0;
    for (let i = 0; i < 100; i++) sum += await echo(i);
    return sum;`,
  "30 calls in Promise.all": `
    const rows = await Promise.all(Array.from({ length: 30 }, (_, id) => get_product(id)));
    return rows.map((row) => row.price);`,
  "5,000 rows in, grouped": `
    const totals = {};
    for (const row of await list_products(5000)) totals[row.category] = (totals[row.category] ?? 0) + row.price;
    return totals;`,
  "sort and sum 100,000 numbers": `
    const numbers = Array.from({ length: 100000 }, (_, i) => (i * 7919) % 100003);
    numbers.sort((a, b) => a - b);
    return numbers.reduce((sum, n) => sum + n, 0);`,
};

/** Runs one program with fresh globals, and gives its value. */
export type Sandbox = (code: string) => Promise<unknown>;
