import { ToolSearch } from "../../src";
import { plain } from "../support/sandbox";

export function tool(name, description = "", properties = {}, rest = {}) {
  return { name, description, parameters: { type: "object", properties }, ...rest };
}

export function numbered(count) {
  return Array.from({ length: count }, (_, at) => tool(`tool_${at}`, `Handles widget number ${at}.`));
}

export async function ask(search, input) {
  return JSON.parse(await search.execute(input));
}

/** The names that a fresh search over `tools` gives, best first. */
export async function namesFor(tools, input) {
  const reply = await ask(new ToolSearch(tools), typeof input === "string" ? { query: input } : input);
  return reply.tools.map(({ name }) => name);
}

/** Tools for `codeModeTool`. Each returns its own name. */
export function numberedSet(count) {
  return Object.fromEntries(
    numbered(count).map(({ name, description }) => [name, plain(() => name, { description })]),
  );
}
