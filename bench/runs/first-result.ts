// Prints the ms from before the import to the first result: first-result.ts <backend> <plain|schema>
import type { Backend, Tool } from "../../src";

const [backend, kind] = Bun.argv.slice(2) as [Backend, string];
// A user of schema tools has loaded TypeBox for their own schemas.
const typebox = kind === "schema" ? await import("@sinclair/typebox") : undefined;
const start = performance.now();
const { codeModeTool, defineTool } = await import("../../src");
const shared = { description: "Echo.", handler: (input: unknown) => input };
const echo: Tool = typebox
  ? defineTool({ ...shared, parameters: typebox.Type.Object({ n: typebox.Type.Number() }) })
  : { ...shared, tsSignature: "(input: unknown) => Promise<unknown>" };
const { result, error } = await codeModeTool({ backend, tools: { echo } }).run(
  "return (await echo({ n: 1 })).n",
);
if (result !== 1) throw new Error(error?.message);
console.log(performance.now() - start);
