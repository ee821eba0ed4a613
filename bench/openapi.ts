// Usage: bun bench/openapi.ts <document>, such as generated/api.github.com.json from @octokit/openapi.
import { bench, do_not_optimize, run } from "mitata";
import { codeModeTool } from "../src";
import { openApiTools, parseOpenApi, unsupportedOperations } from "../src/sources/openapi";
import { fieldsOf, listOf, References } from "../src/sources/openapi/document";
import { operationsOf } from "../src/sources/openapi/operations";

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

bench("parseOpenApi", () => do_not_optimize(parseOpenApi(text)));
bench("openApiTools", () => do_not_optimize(openApiTools(document, options)));
await run();
