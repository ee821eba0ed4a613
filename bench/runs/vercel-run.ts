import { run } from "run";
import type { Sandbox, Tools } from "./workloads.ts";

export default function open(tools: Tools): Sandbox {
  const prelude = `const { ${Object.keys(tools)} } = tools;`;
  return async (code) => {
    const result = await run({ source: prelude + code, hostFunctions: { tools } });
    if (result.status !== "completed") throw new Error(result.status);
    return result.value;
  };
}
