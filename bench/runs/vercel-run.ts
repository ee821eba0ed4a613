import { run } from "run";
import { type Sandbox, tools } from "./workloads.ts";

export default function open(): Sandbox {
  const prelude = `const { ${Object.keys(tools)} } = tools;`;
  return async (code) => {
    const result = await run({ source: prelude + code, hostFunctions: { tools } });
    if (result.status !== "completed") throw new Error(result.status);
    return result.value;
  };
}
