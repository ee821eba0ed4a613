import { isFields } from "../values";
import { ISO_FORMATS, isImported } from "./imported";
import { readKeywords } from "./keywords";
import { ANYTHING, BROKEN, NOTHING, OR_UNDEFINED, type RawSchema, type SchemaNode } from "./node";
import { withWideWords } from "./pattern";
import { idOf, References, rootScope, type Scope, scopeInside } from "./references";
import { repair } from "./repair";

const SHARED_PREFIX = "#/$defs/";
/** What TypeBox and zod call a recursive schema that was given no name. */
const GENERATED_NAME = /^(T|__schema)\d+$/;

const roots = new WeakMap<RawSchema, SchemaNode>();
const sharedDefinitions = new WeakMap<RawSchema, Reader>();

/** Reads what is reachable from a schema, once. Schemas that hold the same `$defs` object share its nodes. */
export function readSchema(schema: unknown): SchemaNode {
  if (!isFields(schema)) return constantFor(schema);
  return roots.getOrInsertComputed(schema, () => {
    const { $defs } = schema;
    const formats = isImported(schema) ? ISO_FORMATS : undefined;
    const shared = isFields($defs)
      ? sharedDefinitions.getOrInsertComputed($defs, () => new Reader({ $defs }, formats))
      : undefined;
    if (shared?.isSelfContained) {
      const node = new Reader(schema, formats, shared).readRoot();
      if (shared.isSelfContained) return node;
    }
    return new Reader(schema, formats).readRoot();
  });
}

function constantFor(raw: unknown): SchemaNode {
  if (typeof raw !== "boolean") return BROKEN;
  return raw ? ANYTHING : NOTHING;
}

/** Works from a queue, so that no depth of nesting overflows the stack. */
class Reader {
  /** False once a reference has pointed out of `$defs`, whose meaning then depends on the schema around it. */
  isSelfContained = true;
  readonly #root: Scope;
  readonly #references: References;
  readonly #formats: ReadonlyMap<string, string> | undefined;
  readonly #shared: Reader | undefined;
  readonly #nodes = new Map<RawSchema, SchemaNode>();
  readonly #queue: { raw: RawSchema; scope: Scope; node: SchemaNode }[] = [];

  constructor(root: RawSchema, formats: ReadonlyMap<string, string> | undefined, shared?: Reader) {
    this.#formats = formats;
    this.#root = rootScope(root);
    this.#references = new References(this.#root);
    this.#shared = shared;
  }

  readRoot(): SchemaNode {
    const root = this.#nodeFor(this.#root.schema, this.#root);
    const read = this.#drain();
    for (const node of this.#shared ? this.#shared.#drain() : []) repair(node);
    for (const node of read) repair(node);
    return root;
  }

  #drain(): SchemaNode[] {
    for (const { raw, scope, node } of this.#queue) {
      try {
        this.#fill(node, raw, scope);
      } catch {
        // A schema is the user's object, whose getters may throw.
        node.about = { broken: true };
      }
    }
    return this.#queue.splice(0).map(({ node }) => node);
  }

  #nodeFor(raw: unknown, outer: Scope): SchemaNode {
    if (!isFields(raw)) return constantFor(raw);
    return this.#nodes.getOrInsertComputed(raw, () => {
      const node: SchemaNode = {};
      this.#queue.push({ raw, scope: scopeInside(raw, outer), node });
      return node;
    });
  }

  #fill(node: SchemaNode, raw: RawSchema, scope: Scope): void {
    const { about, ...tests } = readKeywords(raw, (child) => this.#nodeFor(child, scope));
    if (tests.format) tests.format = this.#formats?.get(tests.format) ?? tests.format;
    if (this.#formats && tests.pattern) tests.pattern = withWideWords(tests.pattern);
    const reference = raw.$ref ?? raw.$dynamicRef ?? raw.$recursiveRef;
    if (reference !== undefined) tests.allOf = [this.#targetOf(reference, scope), ...(tests.allOf ?? [])];
    if (raw.nullable === true || raw["x-nullable"] === true) node.anyOf = [tests, { kinds: ["null"] }];
    else if (OR_UNDEFINED in raw) {
      node.anyOf = [{ ...tests, about: { collection: about?.collection } }, { kinds: ["undefined"] }];
      delete about?.collection;
    } else Object.assign(node, tests);
    if (about) node.about = Object.assign(about, node.about);
    const id = idOf(raw)?.match(/([^/:]+?)(\.schema)?(\.json)?#?$/)?.[1];
    if (id && !node.about?.name) giveName(node, id);
  }

  #targetOf(reference: unknown, scope: Scope): SchemaNode {
    if (typeof reference !== "string") return BROKEN;
    const isShared = reference.startsWith(SHARED_PREFIX);
    if (this.#shared && isShared && scope === this.#root) {
      return this.#shared.#targetOf(reference, this.#shared.#root);
    }
    const target = this.#references.resolve(reference, scope);
    if (!isShared && (!target || target.raw === this.#root.schema)) this.isSelfContained = false;
    if (!target) return BROKEN;
    const node = this.#nodeFor(target.raw, target.scope);
    if (target.name && isFields(target.raw)) giveName(node, target.name);
    return node;
  }
}

function giveName(node: SchemaNode, name: string): void {
  if (!GENERATED_NAME.test(name)) node.about = Object.assign(node.about ?? {}, { name });
}
