import type { Named, SearchableTool } from "./types";

export function checkTools<T extends SearchableTool>(
  tools: readonly T[],
  option: string,
): asserts tools is readonly Named<T>[] {
  if (!Array.isArray(tools)) throw new TypeError(`${option} must be an array of tools.`);
  const nameless = tools.findIndex((tool) => typeof tool?.name !== "string" || tool.name === "");
  if (nameless >= 0) throw new TypeError(`${option}[${nameless}] has no name, which tool search needs.`);
}

export function checkNames(names: readonly string[] | undefined, option: string): void {
  if (names !== undefined && !isStringArray(names)) {
    throw new TypeError(`${option} must be an array of tool names.`);
  }
}

export function isStringArray(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
