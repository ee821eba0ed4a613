import { isSchemaTool, type Tool } from "../tools/types";

const known = new WeakMap<Tool, string>();

/** Keys in order, so that a server which shuffles them has not changed its schema. A repeated object is given by number. */
function canonical(schema: unknown): string {
  const seen = new Map<object, number>();
  return JSON.stringify(schema, (_key, value: unknown) => {
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value !== "object" || value === null) return value;
    if (seen.has(value)) return { $repeats: seen.get(value) };
    seen.set(value, seen.size);
    if (Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Stands for what a tool takes and gives. It is stored, so it must not change between releases. */
export function fingerprintOf(tool: Tool): string {
  let fingerprint = known.get(tool);
  if (fingerprint === undefined) {
    const contract = isSchemaTool(tool) ? [tool.parameters, tool.returns] : tool.tsSignature;
    fingerprint = Bun.SHA256.hash(canonical(contract), "base64url");
    known.set(tool, fingerprint);
  }
  return fingerprint;
}
