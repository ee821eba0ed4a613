import {
  apply,
  digits,
  getPrototypeOf,
  getTime,
  hasOwn,
  inherits,
  isArray,
  isDense,
  join,
  keys,
  mapGet,
  mapSet,
  objectPrototype,
  privateSet,
  RealDate,
  RealMap,
  setPrototypeOf,
  sliceList,
  stringify,
  toSpliced,
} from "./builtins";
import { encodeBuiltin } from "./encode-builtin";
import { hiddenState } from "./hidden-state";
import { nodeList } from "./node-list";
import { measurePlain } from "./plain";

/** Is offered each function, symbol and instance of a class that the codec does not know. */
export type Substitute = (value: unknown, uncopyable: string | undefined) => { instead: unknown } | undefined;

interface EncodeOptions {
  /** What an error's path starts with. */
  root: string;
  maxChars: number;
  maxDepth: number;
  substitute: Substitute | undefined;
}

/** Why a value cannot cross. The message gives the path. */
export interface Refusal {
  message: string;
  overLimit: boolean;
}

type Key = string | number;
type Fields = Record<Key, unknown>;

/** What the walk lends to the encoder of builtin kinds. */
export interface Walk {
  /** A child's node. Empty once the walk has failed. A `key` that is costly to spell comes as a function. */
  child(value: unknown, key: Key | (() => string), depth: number): string;
  /** Counts characters that are about to be written. False once they are over the limit. */
  spend(chars: number): boolean;
}

/**
 * Plain data is written as JSON. Anything else is `!` and a node: a primitive or an object of plain data as it is,
 * or an array that starts with a tag. An object or array that holds other things is still one piece of JSON, with
 * stand-ins in their places. Steps follow it: `key, node` puts a value there, `null, key` makes the number there a
 * date, and `true, key, …steps, false` goes into what is there.
 */
export function encodeOrRefuse(root: unknown, options: EncodeOptions): string | Refusal {
  const { maxChars, maxDepth } = options;
  if (measurePlain(root, maxChars, maxDepth, undefined) < 0) return encodeTagged(root, options);
  const text = stringify(root);
  return text.length <= maxChars ? text : overSize(options.root, maxChars);
}

export function overSize(root: string, maxChars: number): Refusal {
  return { message: `${root} is over the size limit of ${maxChars} characters`, overLimit: true };
}

function encodeTagged(root: unknown, options: EncodeOptions): string | Refusal {
  const { maxChars, maxDepth } = options;
  let size = 0;
  let count = 0;
  let seen: Set<object> | undefined;
  /** Objects that the first pass met twice. The second pass numbers them. */
  let shared: Map<object, number> | undefined;
  let numbering = false;
  /** What JSON carries for the value that `visit` just gave no node for: a container's copy, or a date's time. */
  let standIn: object | number | undefined;
  /** The words of the open containers' steps. Joined once, they take far less memory than added-up text. */
  const words: (string | number)[] = setPrototypeOf([], null);
  let wordCount = 0;
  let problem = "";
  let overLimit = false;
  let path = "";
  const walk: Walk = { child, spend };

  function spend(chars: number): boolean {
    size += chars;
    if (size <= maxChars) return true;
    exceed("too large");
    return false;
  }

  function exceed(limit: string): string {
    problem = limit;
    overLimit = true;
    return "";
  }

  function failedAt(key: Key): string {
    if (!overLimit) path = (typeof key === "number" ? `[${key}]` : `.${key}`) + path;
    return "";
  }

  /** Gives undefined for data that `stringify` can write. Else a node, or "" with a `standIn` or a `problem`. */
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

  function nodeOf(
    value: unknown,
    walker: (value: never, depth: number) => string | undefined,
    depth: number,
  ): string {
    const start = wordCount;
    const node = walker(value as never, depth);
    if (problem) return "";
    if (node === undefined) return isArray(value) ? `["json",${stringify(value)}]` : stringify(value);
    if (node) return node;
    const steps: string =
      wordCount > start ? `,${apply(join, apply(sliceList, words, [start, wordCount]), [","])}` : "";
    wordCount = start;
    return `["${typeof standIn === "number" ? "Date" : "object"}",${stringify(standIn)}${steps}]`;
  }

  /** Takes a member out of `holder`, a copy. The two words of its step go at `start`, before its own steps. */
  function addStep(holder: object, key: Key, node: string, start: number): void {
    const name = typeof key === "number" ? key : stringify(key);
    const isDate = typeof standIn === "number";
    (holder as Fields)[key] = node ? 0 : standIn;
    words[start] = node ? name : isDate ? "null" : "true";
    words[start + 1] = node || name;
    if (node || isDate) wordCount = start + 2;
    else if (wordCount === start + 2) wordCount = start;
    else words[wordCount++] = "false";
  }

  function child(value: unknown, key: Key | (() => string), depth: number): string {
    if (problem) return "";
    return nodeOf(value, visit, depth) || failedAt(typeof key === "function" ? key() : key);
  }

  function visitReference(value: object, depth: number): string | undefined {
    if (depth > maxDepth) return exceed(`nested deeper than the limit of ${maxDepth} levels`);
    if (numbering) {
      const number: number | undefined = apply(mapGet, shared, [value]);
      if (number === undefined) return visitObject(value, depth);
      if (number >= 0) return `["ref",${number}]`;
      apply(mapSet, shared, [value, count++]);
      const node = nodeOf(value, visitObject, depth);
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
    if (inherits(value, RealDate)) {
      standIn = apply(getTime, value, []);
      return "";
    }
    const node = encodeBuiltin(value, walk, depth);
    if (node !== undefined) return problem ? "" : node;
    return visitForeign(value, hiddenState(value), depth);
  }

  function visitForeign(value: unknown, uncopyable: string | undefined, depth: number): string | undefined {
    const substitute = options.substitute?.(value, uncopyable);
    if (substitute) return nodeOf(substitute.instead, visit, depth);
    if (uncopyable === undefined) return visitFields(value as Fields, false, depth);
    problem = `${uncopyable}, which cannot be copied in or out of the sandbox`;
    return "";
  }

  function visitArray(array: unknown[], plain: boolean, depth: number): string | undefined {
    const { length } = array;
    if (length > maxChars || !isDense(array)) return visitSparse(array, depth);
    if (!spend(length)) return "";
    let copy: unknown[] | undefined = plain ? undefined : setPrototypeOf(apply(toSpliced, array, []), null);
    for (let i = 0; i < length; i++) {
      const start = wordCount;
      wordCount += 2;
      const node = visit(array[i], depth);
      if (node === undefined) wordCount = start;
      else if (problem) return failedAt(i);
      else {
        copy ??= apply(toSpliced, array, []);
        addStep(copy as unknown[], i, node, start);
      }
    }
    standIn = copy;
    return copy && "";
  }

  /** An array with holes or with named properties. */
  function visitSparse(array: unknown[], depth: number): string {
    const names = keys(array);
    const nodes = nodeList();
    for (let i = 0; i < names.length && spend(1); i++) {
      const name = names[i] as string;
      nodes.add(stringify(name));
      nodes.add(child(array[name as never], +name >= 0 ? +name : name, depth));
    }
    return problem ? "" : `["sparse",${array.length}${nodes.text()}]`;
  }

  function visitFields(object: Fields, plain: boolean, depth: number): string | undefined {
    let copy = plain ? undefined : { ...object };
    if (typeof copy?.toJSON === "function") setPrototypeOf(copy, null);
    for (const key in copy ?? object) {
      if (!spend(key.length)) return "";
      const start = wordCount;
      wordCount += 2;
      const node = visit((copy ?? object)[key], depth);
      if (node !== undefined && hasOwn(copy ?? object, key)) {
        if (problem) return failedAt(key);
        copy ??= { ...object };
        addStep(copy, key, node, start);
      } else {
        // An inherited field is not copied, so it is no problem either.
        if (node !== undefined) problem = path = "";
        wordCount = start;
      }
    }
    standIn = copy;
    return copy && "";
  }

  function visitRoot(): string | undefined {
    const node = visit(root, 0);
    if (!shared || problem) return node;
    numbering = true;
    size = wordCount = 0;
    return visit(root, 0);
  }

  const text = `!${nodeOf(root, visitRoot, 0)}`;
  if (size > maxChars || (!problem && text.length > maxChars)) return overSize(options.root, maxChars);
  if (!problem) return text;
  return { message: `${options.root}${path} is ${problem}`, overLimit };
}
