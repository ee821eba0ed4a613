import { binary } from "./binary";
import {
  apply,
  getOwnPropertyDescriptor,
  inherits,
  isView,
  mapEach,
  ownKeys,
  RealArrayBuffer,
  RealBigInt,
  RealBoolean,
  RealError,
  RealMap,
  RealNumber,
  RealRegExp,
  RealSet,
  RealString,
  regExpFlags,
  regExpSource,
  setEach,
  stringify,
  unboxBigInt,
  unboxBoolean,
  unboxNumber,
  unboxString,
} from "./builtins";
import type { Walk } from "./encoder";
import { nodeList } from "./node-list";

/** The node for a Map, Set, RegExp, Error, buffer, view or boxed primitive; else undefined. */
export function encodeBuiltin(value: object, walk: Walk, depth: number): string | undefined {
  const is = (type: { prototype: unknown }): boolean => inherits(value, type);

  function bytesNode(buffer: ArrayBuffer, offset: number, size: number): string {
    if (!walk.spend((size * 4) / 3)) return "";
    const { Bytes, toBase64 } = binary();
    const bytes = new Bytes(buffer, offset, size);
    return `["ArrayBuffer","${apply(toBase64, bytes, [])}"]`;
  }

  function viewNode(): string {
    const { typedArrayName, typedArrayGetters, dataViewGetters, bufferSize } = binary();
    const name: string | undefined = apply(typedArrayName, value, []);
    const { 0: bufferOf, 1: offsetOf, 2: sizeOf } = name ? typedArrayGetters : dataViewGetters;
    const buffer: ArrayBuffer = apply(bufferOf, value, []);
    const size: number = apply(sizeOf, value, []);
    const ownsBuffer = inherits(buffer, RealArrayBuffer) && apply(bufferSize, buffer, []) === size;
    // The rest of a larger buffer stays behind: a pooled Buffer's holds other data of the host's.
    const bytes = ownsBuffer
      ? walk.child(buffer, "buffer", depth)
      : bytesNode(buffer, apply(offsetOf, value, []), size);
    return `["view","${name ?? "DataView"}",${bytes}]`;
  }

  function errorNode(error: Error & Record<string, unknown>): string {
    const field = (key: string, enumerable: boolean): string =>
      `,${stringify(key)},${enumerable},${walk.child(error[key], key, depth)}`;
    const head = `"Error",${walk.child(`${error.name}`, "name", depth)},${walk.child(`${error.message}`, "message", depth)}`;
    const names = ownKeys(error);
    let fields = "";
    for (let i = 0; i < names.length; i++) {
      const key = names[i];
      if (typeof key !== "string" || key === "stack" || key === "sourceURL" || key === "message") continue;
      const enumerable = getOwnPropertyDescriptor(error, key)?.enumerable === true;
      if (enumerable || key === "cause" || key === "errors") fields += field(key, enumerable);
    }
    return `[${head}${fields}]`;
  }

  function collectionNode(tag: "Map" | "Set"): string {
    const nodes = nodeList();
    let index = 0;
    let key: unknown;
    const keyPath = (): string => `keys()[${index}]`;
    const memberPath = (): string =>
      tag === "Map" && typeof key === "string" ? `get(${stringify(key)})` : `values()[${index}]`;
    apply(tag === "Map" ? mapEach : setEach, value, [
      (member: unknown, itsKey: unknown): void => {
        if (!walk.spend(1)) return;
        key = itsKey;
        if (tag === "Map") nodes.add(walk.child(key, keyPath, depth));
        nodes.add(walk.child(member, memberPath, depth));
        index++;
      },
    ]);
    return `["${tag}"${nodes.text()}]`;
  }

  const boxNode = (unbox: () => unknown): string =>
    `["box",${walk.child(apply(unbox, value, []), "valueOf()", depth)}]`;

  if (isView(value)) return viewNode();
  if (is(RealMap)) return collectionNode("Map");
  if (is(RealSet)) return collectionNode("Set");
  if (is(RealError)) return errorNode(value as Error & Record<string, unknown>);
  if (is(RealArrayBuffer)) return bytesNode(value as ArrayBuffer, 0, apply(binary().bufferSize, value, []));
  if (is(RealRegExp)) {
    const source: string = apply(regExpSource, value, []);
    return `["RegExp",${walk.child(source, "source", depth)},"${apply(regExpFlags, value, [])}"]`;
  }
  if (is(RealNumber)) return boxNode(unboxNumber);
  if (is(RealString)) return boxNode(unboxString);
  if (is(RealBoolean)) return boxNode(unboxBoolean);
  return is(RealBigInt) ? boxNode(unboxBigInt) : undefined;
}
