import { describe, expect, test } from "bun:test";
import { openApiTools } from "../../src/sources/openapi";
import { backends } from "../support/backends";
import { resultOf, sandboxes } from "../support/sandbox";
import { documentOf, integer, json, mockApi, object, param, ref, string } from "./support";

const api = mockApi();
const document = documentOf(
  {
    "/pets": {
      get: { operationId: "pets/list", responses: { 200: json({ type: "array", items: ref("Pet") }) } },
      post: { operationId: "pets/create", requestBody: { required: true, ...json(ref("Pet")) } },
    },
    "/pets/{id}": { parameters: [param("path", "id", { schema: integer })], get: {}, delete: {} },
  },
  { components: { schemas: { Pet: object({ id: integer, name: string }, ["name"]) } } },
);

describe.each(backends)("through run_code on %s", (backend) => {
  const make = sandboxes(backend);
  const toolWith = (options, rest) =>
    make({ tools: { shop: openApiTools(document, { baseUrl: api.url, ...options }) }, ...rest });
  const tool = toolWith({ headers: (context) => ({ authorization: `Bearer ${context ?? "s3cret"}` }) });

  test("the prompt declares each operation, with its types", () => {
    for (const text of ["pets_list(", "pets_create(", "get_pets_id(", "delete_pets_id(", "name: string"]) {
      expect(tool.description).toContain(text);
    }
  });

  test("a program chains calls, with the credentials of its run and exact ids", async () => {
    api.reply = () => new Response('[{"id":9007199254740993,"name":"Rex"}]');
    const code = `const [pet] = await shop.pets_list();
      await shop.delete_pets_id({ id: pet.id });
      return pet.name`;
    expect(await resultOf(tool, code, { context: "ann" })).toBe("Rex");
    expect(api.last).toMatchObject({
      method: "DELETE",
      target: "/pets/9007199254740993",
      headers: { authorization: "Bearer ann" },
    });
  });

  test("a failure can be caught, with its status and body, however large that is", async () => {
    const code = "try { await shop.pets_list() } catch (e) { return [e.name, e.status, e.body.reason] }";
    api.reply = () => Response.json({ reason: "closed" }, { status: 403 });
    expect(await resultOf(tool, code)).toEqual(["HttpError", 403, "closed"]);
    api.reply = () => new Response("\x01".repeat(2e6), { status: 502 });
    expect(await resultOf(tool, code)).toEqual(["HttpError", 502, undefined]);
  });

  test("an uncaught failure tells the model the status, and no credential", async () => {
    api.reply = () => new Response("no such pet", { status: 404 });
    const text = await tool.handler({ code: "return await shop.get_pets_id({ id: 1 })" });
    expect(text).toContain("HTTP 404: no such pet");
    expect(text).not.toContain("s3cret");
  });

  test("bad input is explained, and sends nothing", async () => {
    const before = api.requests.length;
    const { error } = await tool.run(`return await shop.pets_create({ name: "Rex" })`);
    expect(error.message).toContain("input.body");
    expect(api.requests).toHaveLength(before);
  });

  test("a picture becomes an attachment", async () => {
    api.reply = () => new Response(Uint8Array.of(1, 2), { headers: { "content-type": "image/png" } });
    const { attachments } = await tool.run("return await shop.get_pets_id({ id: 1 })");
    expect(attachments).toEqual([{ type: "image", mimeType: "image/png", data: "AQI=" }]);
  });

  test("aborting the run hangs up on the API", async () => {
    const controller = new AbortController();
    const hungUp = Promise.withResolvers();
    api.reply = ({ signal }) => {
      signal.addEventListener("abort", () => hungUp.resolve(new Response()));
      controller.abort();
      return hungUp.promise;
    };
    const { error } = await tool.run("return await shop.pets_list()", { signal: controller.signal });
    expect(error.kind).toBe("aborted");
    await hungUp.promise;
  });

  test("a write is sent only once it is approved", async () => {
    api.reply = () => Response.json([]);
    const answers = [false, true];
    const guarded = toolWith({ needsApproval: "destructive" }, { approve: () => answers.shift() });
    const before = api.requests.length;
    const code = `await shop.pets_list();
      const create = (name) => shop.pets_create({ body: { name } });
      await create("refused").catch(() => {});
      return await create("approved")`;
    await resultOf(guarded, code);
    expect(api.requests.slice(before).map(({ text }) => text)).toEqual(["", '{"name":"approved"}']);
  });
});
