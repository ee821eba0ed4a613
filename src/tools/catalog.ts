import { identifiersFor } from "./identifiers";
import type { GivenNames } from "./print/type-names";
import { RESERVED_GLOBALS, RESERVED_MEMBERS } from "./reserved-names";
import { approvalSlipIn } from "./tool";
import type { CatalogEntry, Tool, ToolSet } from "./types";
import { type Fields, isRecord } from "./values";

const typeNames = new WeakMap<CatalogEntry, GivenNames>();

/** Lists the tools in their own order. Throws a TypeError for anything that is not a tool or a namespace. */
export function catalogOf(tools: ToolSet): CatalogEntry[] {
  if (!isRecord(tools)) throw new TypeError(`tools must be a record of tools by name, not ${kindOf(tools)}.`);
  const entries: CatalogEntry[] = [];
  for (const [key, identifier] of identifiersFor(Object.keys(tools), RESERVED_GLOBALS)) {
    const value: unknown = tools[key];
    if (isRecord(value) && isNamespace(value)) {
      for (const entry of membersOf(value, key, identifier)) entries.push(entry);
    } else {
      const tool = checkedTool(value, key);
      entries.push({ name: key, callee: identifier, namespace: undefined, identifier, key, tool });
    }
  }
  const catalog = withDistinctNames(entries);
  const names: GivenNames = new Map();
  for (const entry of catalog) typeNames.set(entry, names);
  return catalog;
}

/** The names that types have been given so far in the catalog of this entry. */
export function typeNamesOf(entry: CatalogEntry): GivenNames {
  return typeNames.get(entry) ?? new Map();
}

function membersOf(members: Fields, namespaceKey: string, namespace: string): CatalogEntry[] {
  return Array.from(identifiersFor(Object.keys(members), RESERVED_MEMBERS), ([key, identifier]) => {
    const name = `${namespaceKey}.${key}`;
    const tool = checkedTool(members[key], name);
    return { name, callee: `${namespace}.${identifier}`, namespace, identifier, key, tool };
  });
}

/** A tool `a.b` and a member `b` of a namespace `a` would share a name, so the member becomes `a["b"]`. */
function withDistinctNames(entries: CatalogEntry[]): CatalogEntry[] {
  const uses = new Map<string, number>();
  for (const { name } of entries) uses.set(name, (uses.get(name) ?? 0) + 1);
  if (uses.size === entries.length) return entries;
  return entries.map((entry) => {
    if (entry.namespace === undefined || uses.get(entry.name) === 1) return entry;
    let name = `${entry.name.slice(0, -entry.key.length - 1)}[${JSON.stringify(entry.key)}]`;
    while (uses.has(name)) name += "_";
    uses.set(name, 1);
    return { ...entry, name };
  });
}

/** Goes by the values, since a namespace may have tools called `handler` or `description`. */
function isNamespace(value: Fields): boolean {
  return (
    typeof value.handler !== "function" &&
    typeof value.description !== "string" &&
    typeof value.tsSignature !== "string"
  );
}

function checkedTool(value: unknown, name: string): Tool {
  const fault = faultOf(value);
  if (fault) throw new TypeError(`Tool ${JSON.stringify(name)} ${fault}.`);
  return value as Tool;
}

function faultOf(value: unknown): string | undefined {
  if (value instanceof Promise) return "is a promise: await it first";
  if (!isRecord(value)) {
    return `is ${kindOf(value)}: give defineTool({ description, parameters, handler }) or { description, tsSignature, handler }`;
  }
  if (isNamespace(value)) return "has no handler, and a namespace cannot hold another namespace";
  if (typeof value.handler !== "function") return "needs a handler that is a function";
  if (typeof value.description !== "string") return "needs a description that is a string";
  if (!["undefined", "boolean", "function"].includes(typeof value.needsApproval)) {
    return "has a needsApproval that is neither a boolean nor a function";
  }
  const slip = approvalSlipIn(value);
  if (slip) return slip;
  // A schema tool's signature is printed on first read, so it is not read here.
  if (typeof value.parse === "function") return undefined;
  if (typeof value.tsSignature === "string" && value.tsSignature.trim()) return undefined;
  return "parameters" in value || "inputSchema" in value
    ? "has a schema but was not made by defineTool: wrap it as defineTool({ description, parameters, handler })"
    : 'needs a tsSignature, such as "(id: string) => Promise<string>", or a schema through defineTool';
}

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return "an array";
  return `a ${typeof value === "object" ? value.constructor?.name : typeof value}`;
}
