// Usage: bun bench/types-timing.ts. What schema tools cost: defining, declaring, a first call and later calls.

import { measure } from "mitata";
import { defineTool } from "../src";
import { catalogOf } from "../src/tools/catalog";
import { declareTools } from "../src/tools/declarations";
import { median } from "./median";

const TOOLS = 5000;
const ROWS = 5000;
const PROCESSES = 7;
const FIRST_CALL = "--first-call";

interface Schemas {
  /** `key` makes each tool's schema a different one. */
  search(key: string): object;
  rows: object;
}

/** Each loads its library only when asked, so that a fresh process holds just what such a user's would. */
const LIBRARIES: Record<string, () => Promise<Schemas>> = {
  async TypeBox() {
    const { Type } = await import("@sinclair/typebox");
    const row = Type.Object({ id: Type.Integer(), name: Type.String(), tags: Type.Array(Type.String()) });
    return {
      search: (key) =>
        Type.Object({
          query: Type.String({ description: "Words to find" }),
          limit: Type.Integer({ minimum: 1, default: 10 }),
          order: Type.Union([Type.Literal("new"), Type.Literal("old")]),
          [key]: Type.Optional(Type.Array(Type.String())),
        }),
      rows: Type.Object({ rows: Type.Array(row) }),
    };
  },
  async "JSON Schema"() {
    const object = (properties: object, required: string[]) => ({ type: "object", properties, required });
    const array = (items: object) => ({ type: "array", items });
    const [string, integer] = [{ type: "string" }, { type: "integer" }];
    const row = object({ id: integer, name: string, tags: array(string) }, ["id", "name", "tags"]);
    return {
      search: (key) =>
        object(
          {
            query: { ...string, description: "Words to find" },
            limit: { ...integer, minimum: 1, default: 10 },
            order: { enum: ["new", "old"] },
            [key]: array(string),
          },
          ["query", "order"],
        ),
      rows: object({ rows: array(row) }, ["rows"]),
    };
  },
  async zod() {
    const { z } = await import("zod");
    return {
      search: (key) =>
        z.object({
          query: z.string().describe("Words to find"),
          limit: z.int().min(1).default(10),
          order: z.enum(["new", "old"]),
          [key]: z.array(z.string()).optional(),
        }),
      rows: z.object({
        rows: z.array(z.object({ id: z.int(), name: z.string(), tags: z.array(z.string()) })),
      }),
    };
  },
};

const call = { query: "lamp", order: "new", tags: ["a", "b"] };
const toolOf = (parameters: object) => defineTool({ description: "Searches.", parameters, handler() {} });
const medianNs = async (work: () => unknown) => (await measure(work, { min_cpu_time: 3e8 })).p50;

function msOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

async function timings(library: string, { search, rows }: Schemas): Promise<Record<string, number>> {
  const firstCalls: number[] = [];
  for (let index = 0; index < PROCESSES; index++) {
    firstCalls.push(await Bun.$`${process.execPath} ${import.meta.path} ${FIRST_CALL} ${library}`.json());
  }
  const schemas = Array.from({ length: TOOLS }, (_, index) => search(`field${index}`));
  const defineAll = () =>
    catalogOf(Object.fromEntries(schemas.map((schema, index) => [`tool${index}`, toolOf(schema)])));
  const defining = msOf(defineAll);
  const catalog = defineAll();
  const [small, large] = [toolOf(search("tags")), toolOf(rows)];
  const rowsCall = (length: number) => ({
    rows: Array.from({ length }, (_, id) => ({ id, name: `row ${id}`, tags: ["a"] })),
  });
  const [usual, tenfold] = [rowsCall(ROWS), rowsCall(10 * ROWS)];
  return {
    [`define and list ${TOOLS} tools, ms`]: defining,
    [`declare ${TOOLS / 10} tools, ms`]: msOf(() => declareTools(catalog.slice(0, TOOLS / 10))),
    [`declare ${TOOLS} tools, ms`]: msOf(() => declareTools(catalog)),
    "first call in a process, ms": median(firstCalls),
    "first call of another tool, ms": median(
      schemas
        .slice(0, 101)
        .map(toolOf)
        .map((tool) => msOf(() => tool.parse(call))),
    ),
    "later call, ns": await medianNs(() => small.parse(call)),
    [`later call with ${ROWS} rows, ms`]: (await medianNs(() => large.parse(usual))) / 1e6,
    [`later call with ${10 * ROWS} rows, ms`]: (await medianNs(() => large.parse(tenfold))) / 1e6,
  };
}

const [flag, asked] = Bun.argv.slice(2);
const table: Record<string, Record<string, number>> = {};
for (const [library, load] of Object.entries(LIBRARIES)) {
  if (flag !== FIRST_CALL) {
    for (const [row, time] of Object.entries(await timings(library, await load()))) {
      table[row] = { ...table[row], [library]: Number(time.toPrecision(3)) };
    }
  } else if (library === asked) {
    const tool = toolOf((await load()).search("tags"));
    console.log(msOf(() => tool.parse(call)));
  }
}
if (flag !== FIRST_CALL) console.table(table);
