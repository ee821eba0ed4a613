import { expect, test } from "bun:test";
import { codeModeTool } from "../../src";
import { sqlStore } from "../../src/durable/sql-store";
import { openApiTools } from "../../src/sources/openapi";
import { documentOf, integer, json, mockApi, object, ref, string } from "./support";

const api = mockApi();
const paths = {
  "/refund": { post: { operationId: "refund", responses: { 200: json(ref("Refund")) } } },
  "/pets": { get: { operationId: "pets", responses: { 200: json(ref("Pet")) } } },
};

function hostWith(store, changed, options) {
  const schemas = { Refund: object({ id: ref("Id") }), Id: string, Pet: object({}), ...changed };
  const document = documentOf(paths, { components: { schemas } });
  const shop = openApiTools(document, { baseUrl: api.url, needsApproval: true, ...options });
  return codeModeTool({ tools: { shop }, store });
}

async function resumedWith(changed, options) {
  await using store = sqlStore("sqlite://:memory:");
  await using before = hostWith(store);
  await using after = hostWith(store, changed, options);
  const { paused } = await before.run("return await shop.refund()");
  return await after.resume(paused.runId, { [paused.approvals[0].id]: true });
}

test("a paused run outlives changes to schemas and operations that it does not use", async () => {
  expect((await resumedWith({ Pet: object({ age: integer }) })).result).toEqual({ ok: true });
  expect((await resumedWith({}, { include: ({ name }) => name === "refund" })).result).toEqual({ ok: true });
});

test("it does not outlive a change to a schema that its tool reaches", async () => {
  const { error } = await resumedWith({ Id: integer }).catch((error) => ({ error }));
  expect(error.message).toContain("shop.refund");
});
