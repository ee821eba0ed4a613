import { type Backend, codeModeTool, type ToolSet } from "../../src";
import { type Sandbox, tools } from "./workloads.ts";

export const plainTools: ToolSet = Object.fromEntries(
  Object.entries(tools).map(([name, handler]) => [
    name,
    { description: name, tsSignature: "(input: unknown) => Promise<unknown>", handler },
  ]),
);

export default function open(backend: Backend): Sandbox {
  const tool = codeModeTool({ backend, tools: plainTools });
  return async (code) => {
    const { error, result } = await tool.run(code);
    if (error) throw new Error(error.message);
    return result;
  };
}
