import { pointerKey } from "../../tools/schema/pointer";
import { type Fields, isFields } from "../../tools/values";
import { fieldsOf, listOf } from "./document";
import { UnsupportedError } from "./errors";

/** Follows references inside one document. It never fetches. */
export class References {
  /** In 3.0 a `$ref` stands for its target alone. Since 3.1 a schema's other keywords apply as well. */
  readonly ignoresSiblings: boolean;
  readonly #root: Fields;
  #anchors: Map<string, Fields> | undefined;

  constructor(root: Fields) {
    this.#root = root;
    this.ignoresSiblings = !String(root.openapi).startsWith("3.1");
  }

  /** Undefined if the reference is remote or dangling. */
  target(ref: string): unknown {
    if (!ref.startsWith("#/")) return this.#anchored(ref);
    let node: unknown = this.#root;
    for (const part of ref.slice(2).split("/")) {
      const key = pointerKey(part);
      if (typeof node !== "object" || node === null || !Object.hasOwn(node, key)) return undefined;
      node = (node as Fields)[key];
    }
    return node;
  }

  /** The object at the end of a chain of references, with the fields that were written beside them. */
  resolve(value: unknown): Fields {
    const seen = new Set<string>();
    let node = fieldsOf(value);
    while (typeof node.$ref === "string") {
      const { $ref, ...siblings } = node;
      const target = this.target($ref);
      if (seen.has($ref)) throw new UnsupportedError(`The reference ${$ref} leads back to itself.`);
      if (!isFields(target)) {
        const fault = $ref.startsWith("#") ? "leads nowhere" : "is remote: bundle the document into one file";
        throw new UnsupportedError(`The reference ${$ref} ${fault}.`);
      }
      seen.add($ref);
      node = { ...target, ...siblings };
    }
    if (node.$ref === null)
      throw new UnsupportedError("A $ref is empty. In YAML, one that starts with # needs quotes.");
    return node;
  }

  /** For a part that an operation can do without, such as the type of its reply. */
  resolveOrEmpty(value: unknown): Fields {
    try {
      return this.resolve(value);
    } catch {
      return {};
    }
  }

  /** A schema, and every schema that it takes in through `$ref` and `allOf`. */
  parts(schema: unknown): Fields[] {
    const parts = new Set([schema]);
    for (const part of parts) {
      const { $ref, allOf } = fieldsOf(part);
      if (typeof $ref === "string") parts.add(this.target($ref));
      for (const member of listOf(allOf)) parts.add(member);
    }
    return [...parts].filter(isFields);
  }

  /** The parts of each schema, and those of each alternative that it offers through `anyOf` and `oneOf`. */
  variants(schemas: readonly unknown[]): Fields[][] {
    const offered = new Set(schemas);
    const variants: Fields[][] = [];
    for (const schema of offered) {
      const parts = this.parts(schema);
      variants.push(parts);
      for (const { anyOf, oneOf } of parts) {
        for (const member of [...listOf(anyOf), ...listOf(oneOf)]) offered.add(member);
      }
    }
    return variants;
  }

  /** In 3.1 a schema may be referred to by its `$id` or its `$anchor`. */
  #anchored(ref: string): Fields | undefined {
    if (!this.#anchors) {
      this.#anchors = new Map();
      const nodes = new Set<Fields>([this.#root]);
      for (const node of nodes) {
        if (typeof node.$id === "string") this.#anchors.set(node.$id, node);
        if (typeof node.$anchor === "string") this.#anchors.set(`#${node.$anchor}`, node);
        for (const child of Object.values(node))
          if (typeof child === "object" && child) nodes.add(child as Fields);
      }
    }
    return this.#anchors.get(ref);
  }
}
