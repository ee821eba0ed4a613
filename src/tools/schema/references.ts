import { isFields, isObject } from "../values";
import type { RawSchema } from "./node";
import { pointerKey } from "./pointer";

/** The schemas around a spot that a reference may start from, innermost first. */
export interface Scope {
  readonly schema: RawSchema;
  readonly outer?: Scope;
  /** What relative ids are resolved against. */
  readonly base: string;
}

export interface Target {
  readonly raw: unknown;
  readonly scope: Scope;
  readonly name?: string | undefined;
}

const DEFAULT_BASE = "schema://root/";
const DEFINITION_POINTER = /\/(?:\$defs|definitions|schemas)\/[^/]+$/;
export const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples"]);

export function rootScope(schema: RawSchema): Scope {
  const id = idOf(schema);
  return { schema, base: id ? absolute(id, DEFAULT_BASE) : DEFAULT_BASE };
}

export function scopeInside(schema: RawSchema, outer: Scope): Scope {
  const id = idOf(schema);
  if (schema === outer.schema || !(id || schema.$defs || schema.definitions)) return outer;
  return { schema, outer, base: id ? absolute(id, outer.base) : outer.base };
}

export function idOf(schema: RawSchema): string | undefined {
  return typeof schema.$id === "string" && /^[^#]/.test(schema.$id) ? schema.$id : undefined;
}

/** Finds what references point at, within one document. Nothing is ever fetched. */
export class References {
  readonly #root: Scope;
  #identified: Map<string, Target> | undefined;

  constructor(root: Scope) {
    this.#root = root;
  }

  resolve(reference: string, from: Scope): Target | undefined {
    const [address = "", fragment = ""] = reference.split(/#(.*)/s);
    const starts = address ? this.#resource(address, from) : startsAround(from);
    for (const start of starts) {
      const target = /^(\/|$)/.test(fragment)
        ? follow(fragment, start)
        : this.#index().get(`${start.base}#${fragment}`);
      if (target) return target;
    }
    return undefined;
  }

  /** Looks outwards first, as two TypeBox modules in one schema may use the same ids. */
  #resource(address: string, from: Scope): Scope[] {
    for (let scope: Scope | undefined = from; scope; scope = scope.outer) {
      if (scope.schema.$id === address) return [scope];
      const sibling = own(scope.schema.$defs, address);
      if (isFields(sibling) && sibling.$id === address) return [scopeInside(sibling, scope)];
    }
    const target = this.#index().get(absolute(address, from.base)) ?? this.#index().get(address);
    return target ? [target.scope] : [];
  }

  /** Visits the whole document, so it is built only for a reference that needs it. */
  #index(): Map<string, Target> {
    if (this.#identified) return this.#identified;
    this.#identified = new Map();
    const found = new Map<object, Scope>([[this.#root.schema, this.#root]]);
    for (const [raw, outer] of found) {
      const scope = isFields(raw) ? scopeInside(raw, outer) : outer;
      for (const address of isFields(raw) ? addressesOf(raw, scope) : []) {
        if (!this.#identified.has(address)) this.#identified.set(address, { raw, scope });
      }
      for (const [key, value] of Object.entries(raw)) {
        if (typeof value !== "object" || value === null || found.has(value)) continue;
        if (!(DATA_KEYWORDS.has(key) && typeof own(raw, "type") === "string")) found.set(value, scope);
      }
    }
    return this.#identified;
  }
}

function addressesOf(schema: RawSchema, { base }: Scope): string[] {
  const id = idOf(schema);
  const anchors = [schema.$anchor, schema.$dynamicAnchor, id ? undefined : (schema.$id ?? schema.id)]
    .filter((anchor) => typeof anchor === "string")
    .map((anchor) => `${base}#${anchor.replace(/^#/, "")}`);
  return id ? [id, base, ...anchors] : anchors;
}

/** The standard's start comes first. The others serve a schema that was pasted into another with its `$defs`. */
function startsAround(from: Scope): Scope[] {
  const scopes: Scope[] = [];
  for (let scope: Scope | undefined = from; scope; scope = scope.outer) scopes.push(scope);
  const isResource = (scope: Scope) => !scope.outer || idOf(scope.schema) !== undefined;
  return [...scopes.filter(isResource), ...scopes.filter((scope) => !isResource(scope))];
}

function follow(pointer: string, start: Scope): Target | undefined {
  let raw: unknown = start.schema;
  let scope = start;
  let key: string | undefined;
  for (const segment of pointer.split("/").slice(1)) {
    key = pointerKey(segment);
    raw = own(raw, key);
    if (raw === undefined) return undefined;
    if (isFields(raw)) scope = scopeInside(raw, scope);
  }
  return { raw, scope, name: DEFINITION_POINTER.test(pointer) ? key : undefined };
}

function own(holder: unknown, key: string): unknown {
  return isObject(holder) && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;
}

function absolute(address: string, base: string): string {
  return (URL.parse(address, base)?.href ?? address).replace(/#$/, "");
}
