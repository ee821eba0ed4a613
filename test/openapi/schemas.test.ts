import { expect, test } from "bun:test";
import { openApiTools } from "../../src/sources/openapi";
import { documentOf, integer, json, mockApi, object, ref, string, toolFor } from "./support";

const api = mockApi();
const withSchemas = (schemas, body, reply = body) =>
  toolFor(
    api,
    "post /x",
    { requestBody: json(body), responses: { 201: json(reply) } },
    {},
    { components: { schemas } },
  );
const accepts = (tool, body) => {
  try {
    return tool.parse({ body }) !== undefined;
  } catch (error) {
    if (error.name !== "ToolInputError") throw error;
    return false;
  }
};

test.each([
  [{ ...string, nullable: true }, ["a", null], [1]],
  [{ ...string, enum: [1.0, 1.1] }, ["1.0", "1.10"], [1]],
  [{ ...string, "x-nullable": true }, ["a", null], [1]],
  [{ ...string, enum: [1.1, "all", true] }, ["1.10", "all", "True"], [1]],
  [{ ...string, format: "date-time" }, ["2030-01-31T09:00:00", "2030-01-31T09:00:00Z"], ["soon"]],
  [{ ...string, enum: ["a"], nullable: true }, ["a", null], ["b"]],
  [{ allOf: [ref("Id")], nullable: true }, [1, null], ["a"]],
  [{ ...ref("Id"), nullable: true }, [1, null], ["a"]],
  [{ ...integer, minimum: 0, exclusiveMinimum: true, maximum: 2, exclusiveMaximum: false }, [1, 2], [0, 3]],
  [{ type: ["integer", "null"], exclusiveMaximum: 2 }, [1, null], [2]],
  [{ oneOf: [object({ a: integer }), object({ b: integer })] }, [{ a: 1 }], ["a"]],
  [{ ...ref("Id"), type: "object" }, [1], [{}]],
  [{ $ref: "#id" }, [1], ["a"]],
  [{ $ref: "other.yaml#/Pet" }, [1, "a"], []],
  [ref("Missing"), [1, "a"], []],
])("%j", (schema, valid, invalid) => {
  const tool = withSchemas({ Id: { ...integer, $anchor: "id" } }, schema);
  expect([...valid, ...invalid].filter((value) => accepts(tool, value))).toEqual(valid);
});

test.each([
  ["3.0.3", [1, 2]],
  ["3.1.0", [2]],
])("in %s, a bound beside a $ref lets %j through", (openapi, valid) => {
  const requestBody = json({ ...ref("Id"), minimum: 2 });
  const rest = { openapi, components: { schemas: { Id: integer } } };
  const tool = toolFor(api, "post /x", { requestBody }, {}, rest);
  expect([1, 2, "a"].filter((value) => accepts(tool, value))).toEqual(valid);
});

test("readOnly is left out of what is sent, and writeOnly out of what comes back", () => {
  const Base = object({ id: ref("Id"), password: { ...string, writeOnly: true }, name: string }, [
    "id",
    "password",
  ]);
  const User = { allOf: [ref("Base"), { required: ["id", "name"] }] };
  const tool = withSchemas({ Id: { ...integer, readOnly: true }, Base, User }, ref("User"));
  expect(Object.keys(tool.parameters.$defs.Base.properties)).toEqual(["password", "name"]);
  expect(tool.returns.$defs.Base).toMatchObject({ required: ["id"] });
  expect(Object.keys(tool.returns.$defs.Base.properties)).toEqual(["id", "name"]);
  expect(accepts(tool, { name: "a", password: "p" })).toBe(true);
  expect(accepts(tool, { password: "p" })).toBe(false);
});

test("a closed object that was read can be sent back", () => {
  const tool = withSchemas(
    {},
    { ...object({ id: { readOnly: true } }, ["id"]), additionalProperties: false },
  );
  expect([{}, { id: 1 }, { other: 1 }].map((body) => accepts(tool, body))).toEqual([true, true, false]);
});

test("properties named like keywords are properties", () => {
  const tool = withSchemas({}, object({ nullable: integer, $ref: integer, example: integer }));
  expect(Object.keys(tool.parameters.properties.body.properties)).toEqual(["nullable", "$ref", "example"]);
});

test("a recursive schema is a named type, and a tool carries only the definitions that it reaches", () => {
  const Node = object({ children: { type: "array", items: ref("Node") } });
  const tool = withSchemas({ Node, Unused: string }, ref("Node"));
  expect(tool.tsSignature).toContain("children?: Node");
  expect(Object.keys(tool.parameters.$defs)).toEqual(["Node"]);
  expect(accepts(tool, { children: [{ children: [1] }] })).toBe(false);
});

test("a dereferenced document may hold cycles", () => {
  const node = object({ n: integer });
  node.properties.next = node;
  const tool = withSchemas({}, node);
  expect(JSON.stringify(tool.parameters)).toContain("#/$defs/");
  expect([1, "a"].map((n) => accepts(tool, { next: { next: { n } } }))).toEqual([true, false]);
});

test("long chains, deep nesting and shared parts all load", () => {
  const links = Array.from({ length: 20_000 }, (_, n) => [`S${n}`, object({ next: ref(`S${n + 1}`) })]);
  expect(Object.keys(withSchemas(Object.fromEntries(links), ref("S0")).parameters.$defs)).toHaveLength(
    20_000,
  );
  let deep = string;
  for (let level = 0; level < 20_000; level++) deep = object({ a: deep, b: deep });
  expect(withSchemas({}, deep).parameters.properties.body.type).toBe("object");
});

test("operations whose schemas all reach each other load in linear time", async () => {
  const count = 3000;
  const [schemas, paths] = [{}, {}];
  for (let n = 0; n < count; n++) {
    schemas[`S${n}`] = object({ id: integer, next: ref(`S${(n + 1) % count}`) });
    paths[`/${n}`] = { post: { operationId: `op${n}`, requestBody: json(ref(`S${n}`)) } };
  }
  const start = performance.now();
  const { op7 } = openApiTools(documentOf(paths, { components: { schemas } }), { baseUrl: api.url });
  expect(performance.now() - start).toBeLessThan(3000);
  await op7.execute({ body: { next: { id: 1 } } });
  expect(api.last.text).toBe('{"next":{"id":1}}');
  expect(accepts(op7, { next: { id: "a" } })).toBe(false);
});

test.each([
  [{ 200: json(integer), 404: json(string), default: json(string) }, "Promise<number>"],
  [{ 200: json(integer), 204: { description: "" } }, "Promise<number | null>"],
  [{ 200: json(integer), 202: { description: "" } }, "Promise<number | null>"],
  [{ "2XX": { $ref: "#/components/responses/Count" } }, "Promise<number>"],
  [{ default: json(integer) }, "Promise<number>"],
  [{ 204: { description: "" } }, "Promise<null>"],
  [{ 200: { content: { "text/csv": {} } } }, "Promise<string>"],
  [{ 200: { content: { "application/zip": {} } } }, "Promise<Uint8Array>"],
  [{ 200: { content: { "*/*": { schema: { format: "binary" } } } } }, "Promise<Uint8Array>"],
  [{ 200: json({ type: "array", items: { format: "binary" } }) }, "Promise<string[]>"],
  [{ 200: { $ref: "other.yaml#/Reply" } }, "Promise<unknown>"],
])("the responses %j give %s", (responses, type) => {
  const rest = { components: { responses: { Count: json(integer) } } };
  expect(
    toolFor(api, "get /x", { responses }, {}, rest).tsSignature.replace(/\s*\/\*.*?\*\//g, ""),
  ).toContain(type);
});
