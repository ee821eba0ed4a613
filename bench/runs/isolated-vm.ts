import ivm from "isolated-vm";
import type { Sandbox, Tools } from "./workloads.ts";

/** One pooled isolate, and a context for each run. Values cross as JSON, which is quicker than its copying. */
export default function open(tools: Tools): Sandbox {
  const isolate = new ivm.Isolate({ memoryLimit: 64 });
  // Node can crash if it exits with an isolate alive.
  process.on("exit", () => isolate.dispose());
  const call = new ivm.Reference(async (name: string, input: string) =>
    JSON.stringify(await tools[name]?.(JSON.parse(input) as never)),
  );
  const prelude = Object.keys(tools)
    .map(
      (name) =>
        `const ${name} = (input) => $0.apply(undefined, ["${name}", JSON.stringify(input)], { result: { promise: true } }).then(JSON.parse);`,
    )
    .join("");

  return async (code) => {
    const context = isolate.createContextSync();
    try {
      const source = `${prelude} return (async () => {${code}})().then(JSON.stringify)`;
      return JSON.parse(
        await context.evalClosure(source, [call], { timeout: 5000, result: { promise: true } }),
      );
    } finally {
      context.release();
    }
  };
}
