import type { SchemaTool, Tool } from "./types";

export function isSchemaTool(tool: Tool): tool is SchemaTool {
  return "parse" in tool && typeof tool.parse === "function";
}

/** False if the tool has nothing to prepare. */
export function prepare(tool: Tool | undefined): boolean {
  if (!tool || !isSchemaTool(tool) || !tool.prepare) return false;
  tool.prepare();
  return true;
}

/** Fails closed: of a check's answers, only a plain `false` lets a call through unasked. */
export async function asksApproval(tool: Tool, input: unknown, context: unknown): Promise<boolean> {
  if (typeof tool.needsApproval !== "function") return Boolean(tool.needsApproval);
  return (await tool.needsApproval(input as never, context)) !== false;
}
