// Usage: bun bench/openapi.ts <document>, such as generated/api.github.com.json from @octokit/openapi.
import { do_not_optimize, measure } from "mitata";
import { codeModeTool } from "../src";
import { openApiTools, unsupportedOperations } from "../src/sources/openapi";
import { fieldsOf, listOf, parseOpenApi } from "../src/sources/openapi/document";
import { operationsOf } from "../src/sources/openapi/operations";
import { References } from "../src/sources/openapi/references";

const [path] = Bun.argv.slice(2);
if (!path) throw new Error("Usage: bun bench/openapi.ts <OpenAPI document>");
const text = await Bun.file(path).text();
const options = { baseUrl: "http://127.0.0.1", fetch: () => Response.json({}) };

const start = performance.now();
const document = parseOpenApi(text);
const api = openApiTools(document, options);
await using runCode = codeModeTool({ tools: { api } });
const promptLength = runCode.description.length;
const coldMs = performance.now() - start;

const references = new References(document);
const operations = operationsOf(document, references);
const declared = operations.flatMap(({ name, fields, item }) =>
  [...listOf(item.parameters), ...listOf(fields.parameters)].map(
    (parameter) =>
      String(references.resolveOrEmpty(parameter).name) in fieldsOf(api[name]?.parameters.properties),
  ),
);
console.log(`operations: ${Object.keys(api).length} of ${operations.length}`);
console.log(`parameters under their own names: ${declared.filter(Boolean).length} of ${declared.length}`);
console.log(`from text to a prompt of ${promptLength} characters, cold: ${coldMs.toFixed(0)} ms`);
for (const { method, path, reason } of unsupportedOperations(api))
  console.log(`${method} ${path}: ${reason}`);

const copies = Array.from({ length: 10 }, (_, copy) =>
  Object.entries(fieldsOf(document.paths)).map(([path, item]) => [`/${copy}${path}`, item]),
);
const tenfold = { ...document, paths: Object.fromEntries(copies.flat()) };

// The API echoes in process, so that the figures hold no network time.
const row = { type: "object", properties: { id: { type: "integer" }, name: { type: "string" } } };
const requestBody = { content: { "application/json": { schema: { type: "array", items: row } } } };
const mirror = openApiTools(
  { openapi: "3.1.0", paths: { "/rows": { post: { operationId: "echo", requestBody } } } },
  {
    ...options,
    fetch: (_url, { body }) => new Response(body, { headers: { "content-type": "application/json" } }),
  },
);
await using caller = codeModeTool({ tools: { mirror } });

const cases: Record<string, () => unknown> = {
  parseOpenApi: () => parseOpenApi(text),
  openApiTools: () => openApiTools(document, options),
  "openApiTools, ten times the operations": () => openApiTools(tenfold, options),
};
for (const length of [1, 1000, 10_000]) {
  const body = Array.from({ length }, (_, id) => ({ id, name: `row ${id}` }));
  const code = `const body = Array.from({ length: ${length} }, (_, id) => ({ id, name: "row " + id }));
    return (await mirror.echo({ body })).length`;
  cases[`execute, ${length} rows each way`] = () => mirror.echo?.execute({ body });
  cases[`run, ${length} rows each way`] = async () => {
    const { result, error } = await caller.run(code);
    if (result !== length) throw new Error(`The run failed: ${error?.message}`);
  };
}
for (const [name, act] of Object.entries(cases)) {
  const { p50 } = await measure(async () => do_not_optimize(await act()), { min_samples: 5 });
  console.log(`${name.padEnd(40)}${(p50 / 1e6).toFixed(2).padStart(9)} ms`);
}
