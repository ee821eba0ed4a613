import { expect, test } from "bun:test";
import { integer, json, mockApi, object, param, ref, toolFor } from "./support";

const api = mockApi();
const rest = { components: { schemas: { Id: integer } } };
const send = (schema, body) =>
  toolFor(api, "post /x", { requestBody: json(schema) }, {}, rest).execute({ body });
const list = (items) => ({ type: "array", items });

test.each([
  ["body.id", object({ id: integer }), { id: 2 ** 53 }],
  ["body.0.id", list(object({ id: { anyOf: [ref("Id"), { type: "null" }] } })), [{ id: -(2 ** 60) }]],
  ["body.a", { additionalProperties: ref("Id") }, { a: 2 ** 53 }],
  ["body.1", { prefixItems: [{}, integer] }, [1, 2 ** 53]],
])("a number that has lost digits is refused at %s", async (place, schema, body) => {
  await expect(send(schema, body)).rejects.toThrow(`${place} is too large`);
});

test("so is one inside a parameter", async () => {
  const parameters = [param("query", "f", { style: "deepObject", schema: object({ id: integer }) })];
  const sent = toolFor(api, "get /x", { parameters }).execute({ f: { id: 2 ** 53 } });
  await expect(sent).rejects.toThrow("f.id is too large");
});

test("a parameter's field that is typed as a number may be large", async () => {
  const parameters = [
    param("query", "f", { style: "deepObject", schema: object({ max: { type: "number" } }) }),
  ];
  const tool = toolFor(api, "get /x", { parameters });
  await tool.execute({ f: { max: 1e18 } });
  expect(api.last.target).toBe("/x?f%5Bmax%5D=1000000000000000000");
  await expect(tool.execute({ f: { id: 1e18 } })).rejects.toThrow("123n, or in JSON as a string of digits");
});

test("a safe integer is sent, and so is a large number where no integer is asked for", async () => {
  await send(object({ id: integer, mass: { type: "number" } }), { id: 2 ** 53 - 1, mass: 6e24, more: 1e30 });
  expect(api.last.text).toBe('{"id":9007199254740991,"mass":6e+24,"more":1e+30}');
});

test("BigInts that round to one number are still distinct", async () => {
  const schema = { ...list({ ...integer, maximum: 2 ** 63 }), uniqueItems: true };
  const ids = [2n ** 63n - 1n, 2n ** 63n - 2n, -(2n ** 60n), 1n - 2n ** 60n, 1n];
  await send(schema, ids);
  expect(api.last.text).toBe(`[${ids}]`);
  await expect(send(schema, [ids[0], ids[0]])).rejects.toMatchObject({ name: "ToolInputError" });
});

test("an integer that was rounded as the document was read is not offered", async () => {
  const id = Number(1234567890123456789n);
  const parameters = [
    param("query", "id", { required: true, schema: { ...integer, enum: [id], default: id } }),
  ];
  const tool = toolFor(api, "get /x", { parameters });
  expect(tool.tsSignature).not.toContain("12345");
  await tool.execute({ id: 1234567890123456789n });
  expect(api.last.target).toBe("/x?id=1234567890123456789");
});
