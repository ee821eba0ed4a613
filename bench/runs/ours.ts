import { type Backend, codeModeTool, type ToolSet } from "../../src";
import type { Sandbox, Tools } from "./workloads.ts";

export function plainTools(tools: Tools): ToolSet {
  return Object.fromEntries(
    Object.entries(tools).map(([name, handler]) => [
      name,
      { description: name, tsSignature: "(input: unknown) => Promise<unknown>", handler },
    ]),
  );
}

export default function open(tools: Tools, backend: Backend): Sandbox {
  const tool = codeModeTool({ backend, tools: plainTools(tools) });
  return async (code) => {
    const { error, result } = await tool.run(code);
    if (error) throw new Error(error.message);
    return result;
  };
}
