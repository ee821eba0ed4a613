import type { SchemaTool, Tool } from "./types";

/**
 * Marks a tool that reads a shared part of its input each time that it meets it, which our own validators do not:
 * as far as its "schema" goes, for a library such as zod, or in "all" of it, to send it to a server.
 */
export const READS_REPEATS = Symbol("reads repeats");

export function isSchemaTool(tool: Tool): tool is SchemaTool {
  return "parse" in tool && typeof tool.parse === "function";
}

/** False if the tool has nothing to prepare. */
export function prepare(tool: Tool | undefined): boolean {
  if (!tool || !isSchemaTool(tool) || !tool.prepare) return false;
  tool.prepare();
  return true;
}

export const APPROVAL_SLIP = /^(needs?|requires?|ask)_?(ap+roval|confirm(ation)?)$|^approval_?required$/i;

/** Ignored, a field such as `requiresApproval` would let the tool run unasked. */
export function approvalSlipIn(tool: object): string | undefined {
  if ("needsApproval" in tool) return undefined;
  const slip = Object.keys(tool).find((key) => APPROVAL_SLIP.test(key));
  return slip && `has ${slip}, which is not known: write needsApproval`;
}

/** Fails closed: of a check's answers, only a plain `false` lets a call through unasked. */
export async function asksApproval(tool: Tool, input: unknown, context: unknown): Promise<boolean> {
  if (typeof tool.needsApproval !== "function") return Boolean(tool.needsApproval);
  return (await tool.needsApproval(input as never, context)) !== false;
}
