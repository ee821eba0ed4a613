import { describe, expect, test } from "bun:test";
import { json, mockApi, toolFor } from "./support";

const api = mockApi();

describe("where JSON and multipart differ", () => {
  const [text, file] = [{ type: "string" }, { type: "string", format: "binary" }];
  const send = (usual, form, body) => {
    const content = { ...json(usual).content, "multipart/form-data": { schema: form } };
    return toolFor(api, "post /x", { requestBody: { content } }).execute({ body });
  };

  test.each([{ url: "https://files.test/a" }, { data: "aGk=" }])(
    "a record of a file stays JSON: %j",
    async (rest) => {
      const list = (items) => ({ properties: { files: { type: "array", items } } });
      const body = { files: [{ filename: "a.pdf", ...rest }] };
      await send(list({ properties: { filename: text, url: text, data: text } }), list(file), body);
      expect(JSON.parse(api.last.text)).toEqual(body);
    },
  );

  test.each([
    [text, file, { filename: "file", data: "hello" }],
    [{ properties: { id: text, filename: text } }, file, { filename: "file", data: "hello" }],
    [{ properties: { data: text } }, file, { filename: "file", data: Buffer.from("hello") }],
    [file, {}, Buffer.from("hello")],
  ])("a file goes as one, with %j beside %j", async (usual, form, given) => {
    await send({ properties: { file: usual } }, { properties: { file: form } }, { file: given });
    expect(api.last.text).toMatch(/filename="file".*hello/s);
  });

  test("a body with no file goes as multipart if only that takes it, and nothing would be dropped", async () => {
    const usual = { properties: { url: text }, required: ["url"] };
    const form = { properties: { file, note: { type: ["string", "null"] } } };
    await send(usual, form, { note: "hello" });
    expect(api.last.text).toMatch(/name="note".*hello/s);
    await send(usual, form, { url: "a", note: "hello" });
    expect(JSON.parse(api.last.text)).toEqual({ url: "a", note: "hello" });
    for (const body of [{}, { note: null }, { note: "hello", uri: "a" }])
      await expect(send(usual, form, body)).rejects.toThrow("url");
  });

  test("an address in a body that JSON refuses is not uploaded, and a body that fits neither is shown both", async () => {
    const usual = { properties: { image: text, model: text }, required: ["image", "model"] };
    const form = { properties: { image: file, mask: file }, required: ["image"] };
    await expect(send(usual, form, { image: "https://files.test/a.png" })).rejects.toThrow("body.model");
    const byRecord = { properties: { image: { type: "object", properties: { url: text } } } };
    await expect(send(byRecord, form, { image: "https://files.test/a.png" })).rejects.toThrow("body.image");
    await expect(send(usual, form, {})).rejects.toThrow(/Signature: .*model.*mask/s);
  });

  test("a mistake in a field that both types have is named", async () => {
    const taking = (image) => ({ properties: { prompt: text, image }, required: ["prompt"] });
    await expect(send(taking(text), taking(file), { prompt: 5 })).rejects.toThrow(
      "body.prompt: expected string",
    );
  });

  test.each([{ data: Uint8Array.of(1) }, { filename: "a.png", content: "x" }])(
    "a mistake in a file field that only multipart has is shown with that type: %j",
    async (image) => {
      const usual = { properties: { prompt: text, urls: { type: "array" } }, required: ["prompt", "urls"] };
      const form = { properties: { prompt: text, image: file }, required: ["prompt", "image"] };
      await expect(send(usual, form, { prompt: "a", image })).rejects.toThrow(/Signature: .*image/s);
    },
  );

  test("bytes with no filename are refused, though JSON would take the body", async () => {
    const body = { avatar: { name: "a.png", data: Uint8Array.of(1) } };
    await expect(send({ properties: { url: text } }, { properties: { avatar: file } }, body)).rejects.toThrow(
      "body.avatar.filename",
    );
  });

  test("a field whose contentEncoding is binary is a file", async () => {
    await send(
      { properties: { text } },
      { properties: { file: { ...text, contentEncoding: "binary" } } },
      { file: Buffer.from("hello") },
    );
    expect(api.last.text).toMatch(/filename="file".*hello/s);
  });

  test("a body is checked against the type that it would go as", async () => {
    const usual = { properties: { count: { type: "integer" } } };
    const form = { properties: { file, purpose: { enum: ["a"] } } };
    await expect(send(usual, form, { count: "many" })).rejects.toThrow("body.count: expected integer");
    await expect(send(usual, form, { file: "x", purpose: "b" })).rejects.toThrow("body.purpose: expected");
  });
});
