import { expect, test } from "bun:test";
import { json, object, string, toolFor } from "./support";

const api = { url: "http://127.0.0.1" };
const signatureOf = (schema) => toolFor(api, "post /x", { requestBody: json(schema) }).tsSignature;

test.each([
  [{ ...string, example: "2026-Q1" }, 'like "2026-Q1"'],
  [{ ...string, title: "The only id is 27" }, "The only id is 27"],
  [{ ...object({ id: { ...string, readOnly: true } }), additionalProperties: false }, "read-only"],
  [
    {
      oneOf: [object({ kind: string })],
      discriminator: { propertyName: "kind", mapping: { cat: "#/a", dog: "#/b" } },
    },
    "Its kind is one of: cat, dog.",
  ],
  [{ ...string, description: `![](data:image/png;base64,${"A".repeat(5000)}) A code.` }, "base64,…) A code."],
])("a field's comment says what the document knows of it: %#", (field, comment) => {
  expect(signatureOf(object({ field }))).toContain(comment);
});

test("tags that the type lists are not told twice", () => {
  const discriminator = { propertyName: "kind", mapping: { cat: "#/a" } };
  expect(signatureOf({ oneOf: [object({ kind: { enum: ["cat"] } })], discriminator })).not.toContain(
    "one of",
  );
});

test("a file of JSON is not promised as a string", () => {
  const responses = { 200: json({ type: "string", format: "binary" }), 204: {} };
  expect(toolFor(api, "get /x", { responses }).tsSignature).toEndWith("Promise<unknown>");
});
