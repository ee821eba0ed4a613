import {
  apply,
  countKeys,
  digits,
  getPrototypeOf,
  hasOwn,
  isArray,
  keys,
  mapGet,
  mapSet,
  objectPrototype,
  privateSet,
  RealMap,
  setPrototypeOf,
  stringify,
} from "./builtins";
import { encodeBuiltin } from "./encode-builtin";
import { hiddenState } from "./hidden-state";
import { encodePlain } from "./plain";

export interface EncodeOptions {
  /** What an error's path starts with. */
  root: string;
  maxChars: number;
  maxDepth: number;
  /** Is offered each function, symbol and instance of a class that the codec does not know. */
  substitute:
    | ((value: unknown, uncopyable: string | undefined) => { instead: unknown } | undefined)
    | undefined;
}

/** Why a value cannot cross. The message gives the path. */
export interface Refusal {
  message: string;
  overLimit: boolean;
}

type Fields = Record<string, unknown>;

/** What the walk lends to the encoder of builtin kinds. */
export interface Walk {
  /** A child's node. Empty once the walk has failed. */
  child(value: unknown, key: string | number, depth: number): string;
  /** Counts characters that are about to be written. False once they are over the limit. */
  spend(chars: number): boolean;
}

/**
 * Plain data is written as JSON. Anything else is `!` and a node: a primitive or an object of plain
 * data as it is, or an array that starts with a tag. Only the parts that need a tag get one.
 */
export function encodeOrRefuse(root: unknown, options: EncodeOptions): string | Refusal {
  return encodePlain(root, options.maxChars, options.maxDepth) ?? encodeTagged(root, options);
}

function encodeTagged(root: unknown, options: EncodeOptions): string | Refusal {
  const { maxChars, maxDepth } = options;
  let size = 0;
  let count = 0;
  let seen: Set<object> | undefined;
  /** Objects that the first pass met twice. The second pass numbers them. */
  let shared: Map<object, number> | undefined;
  let numbering = false;
  let problem = "";
  let overLimit = false;
  let path = "";
  const walk: Walk = { child, spend };

  function spend(chars: number): boolean {
    size += chars;
    if (size <= maxChars) return true;
    exceed(`over the size limit of ${maxChars} characters`);
    return false;
  }

  function exceed(limit: string): string {
    problem = limit;
    overLimit = true;
    return "";
  }

  function failedAt(key: string | number): string {
    if (!overLimit) path = (typeof key === "number" ? `[${key}]` : `.${key}`) + path;
    return "";
  }

  /** Gives a node, or undefined for plain data, which is left to `stringify`. */
  function visit(value: unknown, depth: number): string | undefined {
    if (typeof value === "string") return spend(value.length) ? undefined : "";
    if (typeof value === "number") {
      if (value - value === 0 && (value !== 0 || 1 / value > 0)) return undefined;
      return `["Number","${value === 0 ? "-0" : value}"]`;
    }
    if (typeof value === "boolean" || value === null) return undefined;
    if (typeof value === "object") return visitReference(value, depth + 1);
    if (value === undefined) return "[]";
    if (typeof value !== "bigint") return visitForeign(value, `a ${typeof value}`, depth);
    // Hexadecimal, because reading decimal digits takes quadratic time.
    const hex: string = apply(digits, value < 0n ? -value : value, [16]);
    return spend(hex.length) ? `["BigInt","${hex}",${value < 0n}]` : "";
  }

  function nodeOf(value: unknown, visited: string | undefined): string {
    return visited ?? (isArray(value) ? `["json",${stringify(value)}]` : stringify(value));
  }

  function child(value: unknown, key: string | number, depth: number): string {
    return problem ? "" : nodeOf(value, visit(value, depth)) || failedAt(key);
  }

  function visitReference(value: object, depth: number): string | undefined {
    if (depth > maxDepth) return exceed(`nested deeper than the limit of ${maxDepth} levels`);
    if (numbering) {
      const number: number | undefined = apply(mapGet, shared, [value]);
      if (number === undefined) return visitObject(value, depth);
      if (number >= 0) return `["ref",${number}]`;
      apply(mapSet, shared, [value, count++]);
      const node = nodeOf(value, visitObject(value, depth));
      return node && `["def",${node}]`;
    }
    seen ??= privateSet();
    if (seen.has(value)) {
      shared ??= new RealMap();
      apply(mapSet, shared, [value, -1]);
      return "0";
    }
    seen.add(value);
    return visitObject(value, depth);
  }

  function visitObject(value: object, depth: number): string | undefined {
    // `stringify` would call a `toJSON`, be it inherited or hidden.
    const plain = typeof (value as Fields).toJSON !== "function";
    if (isArray(value)) return visitArray(value, plain, depth);
    const prototype: object | null = getPrototypeOf(value);
    if (prototype === objectPrototype || prototype === null)
      return visitFields(value as Fields, plain, depth);
    const node = encodeBuiltin(value, walk, depth);
    if (node !== undefined) return problem ? "" : node;
    return visitForeign(value, hiddenState(value), depth);
  }

  function visitForeign(value: unknown, uncopyable: string | undefined, depth: number): string | undefined {
    const substitute = options.substitute?.(value, uncopyable);
    if (substitute) return nodeOf(substitute.instead, visit(substitute.instead, depth));
    if (uncopyable === undefined) return visitFields(value as Fields, false, depth);
    problem = `${uncopyable}, which cannot be copied in or out of the sandbox`;
    return "";
  }

  function visitArray(array: unknown[], plain: boolean, depth: number): string | undefined {
    const { length } = array;
    if (length > maxChars || countKeys(array) !== length) return visitSparse(array, depth);
    if (!spend(length)) return "";
    let items = plain ? undefined : "";
    for (let i = 0; i < length; i++) {
      const item = array[i];
      if (item === undefined && !(i in array)) return visitSparse(array, depth);
      const node = visit(item, depth);
      if (node === "") return failedAt(i);
      if (node === undefined && items === undefined) continue;
      if (items === undefined) {
        items = "";
        for (let earlier = 0; earlier < i; earlier++) items += `${nodeOf(array[earlier], undefined)},`;
      }
      items += i + 1 < length ? `${nodeOf(item, node)},` : nodeOf(item, node);
    }
    return items === undefined ? undefined : `["array",[${items}]]`;
  }

  /** An array with holes or with named properties. */
  function visitSparse(array: unknown[], depth: number): string {
    const names = keys(array);
    let entries = "";
    for (let i = 0; i < names.length && spend(1); i++) {
      const name = names[i] as string;
      entries += `,${stringify(name)},${child(array[name as never], +name >= 0 ? +name : name, depth)}`;
    }
    return problem ? "" : `["sparse",${array.length}${entries}]`;
  }

  /** The plain fields as one JSON object, then each other field's name and node. */
  function visitFields(object: Fields, plain: boolean, depth: number): string | undefined {
    let copy = plain ? undefined : (setPrototypeOf({ ...object }, null) as Fields);
    let patches = "";
    for (const key in copy ?? object) {
      if (!spend(key.length)) return "";
      const node = visit((copy ?? object)[key], depth);
      if (node === undefined) continue;
      copy ??= { ...object };
      if (!hasOwn(copy, key)) {
        problem = path = "";
        continue;
      }
      if (node === "") return failedAt(key);
      copy[key] = 0;
      patches += `,${stringify(key)},${node}`;
    }
    return copy && `["object",${stringify(copy)}${patches}]`;
  }

  let node = visit(root, 0);
  if (shared && node !== "") {
    numbering = true;
    size = 0;
    node = visit(root, 0);
  }
  const text = node === undefined ? stringify(root) : `!${node}`;
  size = 0;
  if (node !== "" && spend(text.length)) return text;
  return { message: `${options.root}${path} is ${problem}`, overLimit };
}
