import { isSchemaTool } from "../tools/tool";
import type { JsonSchema, Tool } from "../tools/types";

/** Rewording does not change a contract. Nor may a default: a computed one differs in each process. */
const IGNORED = new Set(["description", "title", "examples", "default", "$comment", "$schema"]);
/** Keywords whose keys are the user's names, and those whose values are the user's data. */
const NAME_MAPS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);
const DATA = new Set(["const", "enum", "dependentRequired", "dependencies"]);
const REFERENCES = new Set(["$ref", "$dynamicRef", "$recursiveRef"]);

type Role = "schema" | "names" | "data";

const known = new WeakMap<Tool, string>();
const hash = (text: string): string => Bun.SHA256.hash(text, "base64url");

function roleOf(key: string, parent: Role): Role {
  if (parent !== "schema") return parent === "names" ? "schema" : "data";
  return NAME_MAPS.has(key) ? "names" : DATA.has(key) ? "data" : "schema";
}

/** The order of keys does not count, nor whether equal parts are one object or two. */
function digestOf(root: unknown): string {
  const digests: Record<Role, Map<object, string>> = { schema: new Map(), names: new Map(), data: new Map() };
  const ids = new Map<string, string>();

  /** TypeBox numbers recursive schemas in the order that a process makes them. */
  function renumbered(id: string): string {
    if (!ids.has(id)) ids.set(id, `T${ids.size}`);
    return ids.get(id) as string;
  }

  function digest(value: unknown, role: Role): string {
    if (typeof value !== "object" || value === null)
      return typeof value === "bigint" ? `${value}n` : String(JSON.stringify(value));
    const seen = digests[role];
    if (!seen.has(value)) {
      seen.set(value, "cycle");
      const parts = Array.isArray(value) ? value.map((item) => digest(item, role)) : fields(value, role);
      seen.set(value, hash(Array.isArray(value) ? `[${parts}]` : `{${parts}}`));
    }
    return seen.get(value) as string;
  }

  function fields(object: object, role: Role): string[] {
    return Object.entries(object)
      .filter(([key, value]) => value !== undefined && !(role === "schema" && IGNORED.has(key)))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, value]) => {
        if (role === "schema" && (key === "$id" || key === "$ref") && /^T\d+$/.test(value))
          return `"${key}":"${renumbered(value)}"`;
        const isSet = role === "schema" && key === "required" && Array.isArray(value);
        return `${JSON.stringify(key)}:${digest(isSet ? value.toSorted() : value, roleOf(key, role))}`;
      });
  }

  return digest(root, "schema");
}

/** The tools of one source may share their `$defs`, of which only those that a tool reaches are its contract. */
function withoutUnusedDefs(schema: JsonSchema | undefined): JsonSchema | undefined {
  if (!schema?.$defs) return schema;
  const { $defs, ...root } = schema;
  const defs = new Map(Object.entries($defs));
  const used = new Map<string, unknown>();
  const nodes = new Set<unknown>([root]);
  for (const node of nodes) {
    for (const [key, value] of Object.entries(node ?? {})) {
      if (typeof value === "object") nodes.add(value);
      if (!REFERENCES.has(key) || typeof value !== "string" || value === "#") continue;
      const name = /^#\/\$defs\/([^/]+)/.exec(value)?.[1];
      // A reference of another form, such as to an `$id`, may lead to any of them.
      if (name === undefined || !defs.has(name)) return schema;
      used.set(name, defs.get(name));
      nodes.add(defs.get(name));
    }
  }
  return used.size === defs.size ? schema : { ...root, $defs: Object.fromEntries(used) };
}

/**
 * Stands for what a tool takes and gives. It is stored, so it must not change between releases, and rests only
 * on what the user wrote: never on a printed signature.
 */
export function fingerprintOf(tool: Tool): string {
  let fingerprint = known.get(tool);
  if (fingerprint === undefined) {
    fingerprint = isSchemaTool(tool)
      ? digestOf([tool.parameters, tool.returns].map(withoutUnusedDefs))
      : hash(tool.tsSignature.replace(/\s+/g, ""));
    known.set(tool, fingerprint);
  }
  return fingerprint;
}
