import { describe, expect, mock, test } from "bun:test";
import { join } from "node:path";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { defineTool } from "../../src";
import { catalogOf } from "../../src/tools/catalog";
import { toolOf } from "./support";

const Query = Type.Object({ limit: Type.Integer({ default: 10 }) });

test("a tool keeps its fields and gains a signature", () => {
  const fields = {
    name: "count",
    description: "Counts.",
    parameters: Type.Object({ table: Type.String() }),
    returns: Type.Number(),
    handler: () => 1,
    deferred: true,
    needsApproval: true,
    annotations: { readOnlyHint: true },
  };
  expect({ ...defineTool(fields) }).toMatchObject({
    ...fields,
    tsSignature: "(input: { table: string }) => Promise<number>",
  });
});

test.each([
  [{ description: undefined }, "description must be a string"],
  [{ handler: undefined }, "handler must be a function"],
  [{ parameters: undefined }, "parameters must be a TypeBox schema"],
  [{ applyDefaults: false }, 'applyDefaults must be "all" or "required"'],
  [{ returns: "string" }, "returns must be a TypeBox schema"],
  [{ parameters: { id: Type.String() } }, "parameters is a record of fields"],
  [
    { parameters: { type: { type: "string" }, items: { type: "array" } } },
    "parameters is a record of fields",
  ],
  [{ parameters: { additionalInfo: z.string() } }, "parameters is a record of fields"],
  [{ parameters: { unit: { enum: ["c"] } } }, "parameters is a record of fields"],
  [{ parameters: { type: "object", properties: { id: z.string() } } }, 'parameters has the zod field "id"'],
  [{ parameters: Type.Object({ id: z.string() }) }, 'parameters has the zod field "id"'],
  [{ requiresApproval: true }, "the tool has requiresApproval"],
  [{ parameters: { id: z.string() } }, "parameters is a record of fields"],
  [
    { parameters: { "~standard": { vendor: "old" } } },
    "parameters is a schema from old, which cannot write JSON Schema",
  ],
])("a bad definition is refused at once: %#", (fields, fault) => {
  expect(() => toolOf(Query, { name: "find", ...fields })).toThrow(`defineTool (find): ${fault}`);
});

test("a schema is not read until the tool is used", () => {
  const read = mock(() => Query.properties);
  const tool = toolOf(Object.defineProperty({ type: "object" }, "properties", { get: read }));
  catalogOf({ tool });
  expect(read).not.toHaveBeenCalled();
  tool.prepare();
  expect(read).toHaveBeenCalled();
  expect(tool.parse({})).toEqual({ limit: 10 });
  const reads = read.mock.calls.length;
  tool.parse({});
  expect(read).toHaveBeenCalledTimes(reads);
});

test("no validator loads before a call, and ajv not before a plain schema refuses one", async () => {
  const program = `
    const { defineTool } = await import(${JSON.stringify(join(import.meta.dir, "../../src/tools/define-tool"))});
    const loaded = () => ["@sinclair/typebox", "ajv"].filter((name) =>
      Object.keys(require.cache).some((path) => path.includes("node_modules/" + name + "/")));
    const properties = { to: { type: "array", items: { type: "string", format: "email", maxLength: 99 } } };
    const tool = defineTool({ description: "", parameters: { type: "object", properties }, handler() {} });
    const stages = [tool.tsSignature && loaded()];
    await tool.execute({ to: ["a@example.com"] });
    stages.push(loaded());
    await tool.execute({ to: 1 }).catch(() => stages.push(loaded()));
    console.log(JSON.stringify(stages));`;
  expect(await Bun.$`${process.execPath} -e ${program}`.json()).toEqual([
    [],
    ["@sinclair/typebox"],
    ["@sinclair/typebox", "ajv"],
  ]);
}, 30_000);

describe("execute", () => {
  test("takes no argument to mean {}, and applies defaults", async () => {
    expect(await toolOf(Query).execute()).toEqual({ limit: 10 });
  });

  test("validates before the handler runs", async () => {
    const handler = mock();
    await expect(toolOf(Query, { handler }).execute({ limit: "1" })).rejects.toThrow("input.limit");
    await expect(toolOf(Query, { handler }).execute(null)).rejects.toThrow("got null");
    expect(handler).not.toHaveBeenCalled();
  });

  test("passes on the signal and the context, and does not start once aborted", async () => {
    const tool = toolOf(Query, { handler: (_, call) => call });
    const { signal } = new AbortController();
    const call = await tool.execute({}, { signal, context: "user" });
    expect(call.signal).toBe(signal);
    expect(call.context).toBe("user");
    await expect(tool.execute({}, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow("stop");
  });

  test("refuses a call that needs approval unless it is approved", async () => {
    const handler = mock(() => "ran");
    const tool = toolOf(Query, { handler, needsApproval: true });
    for (const approved of [undefined, false, "yes"]) {
      await expect(tool.execute({}, { approved })).rejects.toThrow("needs approval");
    }
    await expect({ ...toolOf(Query, { handler }), needsApproval: true }.execute()).rejects.toThrow(
      "needs approval",
    );
    await expect(toolOf(Query, { handler, needsApproval() {} }).execute()).rejects.toThrow("needs approval");
    expect(handler).not.toHaveBeenCalled();
    expect(await tool.execute({}, { approved: true })).toBe("ran");
  });

  test("gives an approval check the parsed input, and does not run if it throws", async () => {
    const tool = toolOf(Query, { needsApproval: async ({ limit }, { most }) => limit > most });
    expect(await tool.execute({}, { context: { most: 10 } })).toEqual({ limit: 10 });
    await expect(tool.execute({}, { context: { most: 9 } })).rejects.toThrow("needs approval");
    await expect(tool.execute({})).rejects.toThrow(TypeError);
  });
});

test.each([Type.Void(), Type.Undefined(), z.void()])(
  "void parameters take a call with no input: %#",
  async (parameters) => {
    const tool = defineTool({ description: "", parameters, handler: (input) => [input] });
    expect(tool.tsSignature).toBe(
      defineTool({ description: "", parameters: Type.Object({}), handler() {} }).tsSignature,
    );
    expect([await tool.execute(), await tool.execute({})]).toEqual([[undefined], [undefined]]);
  },
);
