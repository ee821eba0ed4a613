import { describe, expect, mock, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { RESERVED_GLOBALS } from "../../src/tools/reserved-names";
import { backends } from "../support/backends";
import { basicTools, resultOf, sandboxes } from "../support/sandbox";
import { object, toolOf } from "./support";

const Nothing = Type.Object({});
const answering = (answer) => toolOf(Nothing, { handler: () => answer });
const answeringByName = (names) => Object.fromEntries(names.map((name) => [name, answering(name)]));

describe.each(backends)("%s", (backend) => {
  const sandbox = sandboxes(backend);

  test("fields in a second argument are refused, and what a callback is given is not", async () => {
    const tool = sandbox({ tools: { update: toolOf(object({ id: {} })) } });
    expect((await tool.run("return update({ id: 1 }, { status: 2 })")).error.message).toContain(
      "second argument",
    );
    expect(await resultOf(tool, "return Promise.all([{ id: 1 }].map(update))")).toEqual([{ id: 1 }]);
    expect(await resultOf(tool, "new Set([{ id: 1 }]).forEach(update); return 1")).toBe(1);
    expect(await resultOf(tool, "return update({ id: 1 }, { signal: null })")).toEqual({ id: 1 });
  });

  test("a plain tool with a misspelt needsApproval is refused", () => {
    const pay = { ...basicTools.echo, needApproval: true };
    expect(() => sandbox({ tools: { pay } })).toThrow("has needApproval");
  });

  test("a time that zod refuses for its offset is told to be in UTC", async () => {
    const tool = sandbox({ tools: { book: toolOf(z.object({ at: z.iso.datetime() })) } });
    expect((await tool.run('return book({ at: "2030-01-31T10:00:00+01:00" })')).error.message).toContain(
      "in UTC",
    );
  });

  test("a handler gets defaults and rich values, and no argument means {}", async () => {
    const page = toolOf(Type.Object({ size: Type.Integer({ default: 10 }) }));
    const rich = toolOf(Type.Object({ at: Type.Date(), bytes: Type.Uint8Array(), big: Type.BigInt() }));
    const later = toolOf(z.object({ n: z.number().transform(async (n) => n + 1) }));
    const code =
      "return [await page(), await rich({ at: new Date(0), bytes: Uint8Array.of(1), big: 1n }), await later({ n: 1 })]";
    expect(await resultOf(sandbox({ tools: { page, rich, later } }), code)).toEqual([
      { size: 10 },
      { at: new Date(0), bytes: Uint8Array.of(1), big: 1n },
      { n: 2 },
    ]);
  });

  test("zod's Sets and Maps are validated, and cross both ways", async () => {
    const schema = z.object({ tags: z.set(z.string()), counts: z.map(z.string(), z.number()) });
    const runCode = sandbox({ tools: { echo: toolOf(schema, { returns: schema }) } });
    const code = `
      const { tags, counts } = await echo({ tags: new Set(["a"]), counts: new Map([["a", 1]]) });
      const refusal = await echo({ tags: ["a"], counts: new Map([["a", "1"]]) }).catch((e) => e.message);
      return [tags.has("a"), counts.get("a"), refusal]`;
    const [hasTag, count, refusal] = await resultOf(runCode, code);
    expect([hasTag, count]).toEqual([true, 1]);
    expect(refusal).toMatch(/input\.tags: .*expected set/);
    expect(refusal).toMatch(/input\.counts\.a: .*got string "1"/);
    expect(refusal).toContain("(input: { tags: Set<string>; counts: Map<string, number> })");
  });

  test("bad input throws in the guest, and the handler does not run", async () => {
    const handler = mock();
    const tools = { "my-db": { "get-row": toolOf(Type.Object({ id: Type.Number() }), { handler }) } };
    const code =
      'try { await my_db.get_row({ id: "1" }) } catch (e) { return [e instanceof Error, e.message] }';
    expect(await resultOf(sandbox({ tools }), code)).toEqual([
      true,
      'Invalid input for my_db.get_row:\n- input.id: expected number, got string "1"\nSignature: (input: { id: number }) => Promise<unknown>',
    ]);
    expect(handler).not.toHaveBeenCalled();
  });

  test("the context is the caller's, and the guest can neither see nor set it", async () => {
    const handler = mock(() => 1);
    const runCode = sandbox({ tools: { who: toolOf(Nothing, { handler }) } });
    const context = { token: "s3cret" };
    const code = "await who({}, { context: 1 }); return typeof context";
    expect(await resultOf(runCode, code, { context })).toBe("undefined");
    expect(await runCode.handler({ code }, { context })).not.toContain("s3cret");
    expect(handler.mock.calls.map(([, call]) => call.context === context)).toEqual([true, true]);
  });

  test.each([
    ["timeout", { timeout: 1500 }, () => {}],
    ["abort", {}, (_, controller) => controller.abort()],
    ["dispose", {}, (runCode) => runCode.dispose()],
  ])(
    "the signal fires on %s",
    async (_, options, end) => {
      const started = Promise.withResolvers();
      const handler = (_, { signal }) =>
        new Promise(() => started.resolve({ signal, wasAborted: signal.aborted }));
      const runCode = sandbox({ ...options, tools: { wait: toolOf(Nothing, { handler }) } });
      const controller = new AbortController();
      const run = runCode.run("await wait()", { signal: controller.signal });
      const { signal, wasAborted } = await started.promise;
      await end(runCode, controller);
      await run;
      expect([wasAborted, signal.aborted]).toEqual([false, true]);
    },
    20_000,
  );

  test("awkward names are each callable, under distinct names that the prompt shows", async () => {
    const names = ["get-user", "get_user", "delete", "2fa", "查询", "__proto__"];
    const runCode = sandbox({ tools: answeringByName(names) });
    const shown = runCode.description.match(/(?<=^declare function )[^(]+/gm);
    expect(await resultOf(runCode, `return Promise.all([${shown.map((name) => `${name}()`)}])`)).toEqual(
      names,
    );
  });

  test("in a namespace, the original name works in brackets", async () => {
    const names = ["get-user", "get_user", "delete", "2fa", "查询", "__proto__", "a b", "constructor", "new"];
    const runCode = sandbox({ tools: { api: answeringByName(names) } });
    const shown = runCode.description.match(/(?<=^ "?)[^ "(]+(?="?\(input)/gm);
    const byBrackets = names.map((name) => `api[${JSON.stringify(name)}]()`);
    expect(await resultOf(runCode, `return Promise.all([${shown.map((name) => `api.${name}()`)}])`)).toEqual(
      names,
    );
    expect(await resultOf(runCode, `return Promise.all([${byBrackets}])`)).toEqual(names);
  });

  test("two namespaces may both have search", async () => {
    const runCode = sandbox({ tools: { a: { search: answering("a") }, b: { search: answering("b") } } });
    expect(await resultOf(runCode, "return [await a.search(), await b.search()]")).toEqual(["a", "b"]);
  });

  test("a tool named like a builtin hides nothing", async () => {
    const names = ["Promise", "JSON", "Object", "console", "log", "setTimeout", "undefined"];
    const runCode = sandbox({ tools: { ...answeringByName(names), Math: { max: answering("max") } } });
    const { result, log } = await runCode.run(`
      await new Promise((resolve) => setTimeout(resolve));
      log(JSON.stringify(Object.keys({ a: undefined })));
      console.log(Math.max(1, 2));
      return Promise.all([${names.map((name) => `${name}_()`)}, Math_.max()])`);
    expect(result).toEqual([...names, "max"]);
    expect(log).toEqual(['["a"]', "2"]);
  });

  test("every global of the guest is a reserved name", async () => {
    const globals = await resultOf(sandbox(), "return Object.getOwnPropertyNames(globalThis)");
    expect(globals).toContain("JSON");
    expect(globals.filter((name) => !RESERVED_GLOBALS.has(name) && !(name in basicTools))).toEqual([]);
  });

  test("a tool with a dangling $ref loads beside the others", async () => {
    const runCode = sandbox({
      tools: { odd: toolOf(object({ a: { $ref: "#/gone" } })), fine: answering(1) },
    });
    expect(runCode.description).toContain("odd(input: { a: unknown })");
    expect(await resultOf(runCode, "return [await odd({ a: 2 }), await fine()]")).toEqual([{ a: 2 }, 1]);
  });
});
