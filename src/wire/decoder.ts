import { binary, makeView } from "./binary";
import {
  apply,
  define,
  defineProperty,
  hasOwn,
  isArray,
  makeError,
  mapSet,
  parse,
  RealBigInt,
  RealDate,
  RealMap,
  RealObject,
  RealRegExp,
  RealSet,
  setAdd,
  slice,
} from "./builtins";

type Node = never[];

function check(wellFormed: boolean): void {
  if (!wellFormed) throw makeError("SyntaxError", "Malformed value");
}

function text(node: Node, index: number): string {
  check(typeof node[index] === "string");
  return node[index] as never;
}

const dateOf = (time: unknown): Date => new RealDate(typeof time === "number" ? time : 0 / 0);

function decodeTagged(root: unknown): unknown {
  const numbered = { __proto__: null } as Record<number, unknown>;
  let count = 0;

  /** Gives `value` the numbers from `first` on. A container gets them before its members are read. */
  function name<Value>(value: Value, first: number): Value {
    for (let number = first; number < count; number++) {
      if (!(number in numbered)) numbered[number] = value;
    }
    return value;
  }

  /** Follows the steps in `node` from `start`, and gives the index after them. */
  function fill(holder: Record<string, never>, node: Node, start: number): number {
    const keyType = isArray(holder) ? "number" : "string";
    let at = start;
    while (at < node.length) {
      const step: unknown = node[at++];
      if (step === false) break;
      const key = (step === true || step === null ? node[at++] : step) as string;
      check(typeof key === keyType && hasOwn(holder, key));
      if (step === true) at = fill(holder[key] as never, node, at);
      else holder[key] = (step === null ? dateOf(holder[key]) : read(node[at++])) as never;
    }
    return at;
  }

  function read(item: unknown, first: number = count): unknown {
    if (!isArray(item)) return item;
    const node = item as Node;
    if (node.length === 0) return undefined;
    switch (node[0] as unknown) {
      case "object":
        fill(name(node[1] as never, first), node, 2);
        return node[1];
      case "Date":
        return dateOf(node[1]);
      case "json":
        return node[1];
      case "def": {
        const number = count++;
        const value = read(node[1], first);
        numbered[number] = value;
        return value;
      }
      case "ref":
        check(typeof node[1] === "number" && node[1] in numbered);
        return numbered[node[1] as never];
      default:
        return readRare(node, first);
    }
  }

  function readRare(node: Node, first: number): unknown {
    switch (node[0] as unknown) {
      case "Number":
        return +text(node, 1);
      case "BigInt":
        return (node[2] ? -1n : 1n) * RealBigInt(`0x${text(node, 1)}`);
      case "RegExp":
        return new RealRegExp(text(node, 1), text(node, 2));
      case "box":
        return RealObject(read(node[1]));
      case "ArrayBuffer":
        return apply(binary().typedArrayGetters[0], binary().fromBase64(text(node, 1)), []);
      case "view": {
        const buffer = read(node[2]) as ArrayBuffer;
        // Throws for anything but a buffer, such as a length to allocate.
        apply(binary().bufferSize, buffer, []);
        return makeView(text(node, 1), buffer);
      }
      // Only stored values have this node.
      case "array": {
        const array = name(node[1] as unknown as unknown[], first);
        check(isArray(array));
        for (let i = 0; i < array.length; i++) array[i] = read(array[i]);
        return array;
      }
      case "Set": {
        const set = name(new RealSet(), first);
        for (let i = 1; i < node.length; i++) apply(setAdd, set, [read(node[i])]);
        return set;
      }
      case "Map": {
        const map = name(new RealMap(), first);
        for (let i = 1; i < node.length; i += 2) apply(mapSet, map, [read(node[i]), read(node[i + 1])]);
        return map;
      }
      case "Error": {
        const error = name(makeError(text(node, 1), text(node, 2)), first);
        for (let i = 3; i < node.length; i += 3)
          define(error, text(node, i), read(node[i + 2]), !!node[i + 1]);
        return error;
      }
      default: {
        check(node[0] === "sparse" && typeof node[1] === "number");
        const array = name<unknown[]>([], first);
        // An accessor makes the engine keep the array as a dictionary, whatever its length.
        defineProperty(array, 0, { __proto__: null, get: undefined, configurable: true } as never);
        delete array[0];
        array.length = node[1] as never;
        for (let i = 2; i < node.length; i += 2) define(array, text(node, i), read(node[i + 1]), true);
        return array;
      }
    }
  }

  return read(root);
}

/**
 * Reads what the encoder writes or a store holds, and throws on other text. On the host the text is
 * untrusted: no node can set a prototype, or allocate more than its own length.
 */
export function decode(encoded: string): unknown {
  return encoded[0] === "!" ? decodeTagged(parse(apply(slice, encoded, [1]))) : parse(encoded);
}
