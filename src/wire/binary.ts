import { type Getter, getPrototypeOf, getter, lookUp, type Table, toStringTag } from "./builtins";

type ViewGetters = [buffer: Getter, offset: Getter, size: Getter];

interface Binary {
  Bytes: Uint8ArrayConstructor;
  toBase64(): string;
  fromBase64(text: string): Uint8Array;
  bufferSize: Getter;
  typedArrayName: Getter;
  typedArrayGetters: ViewGetters;
  dataViewGetters: ViewGetters;
  views: Table;
}

let kept: Binary | undefined;

/**
 * The builtins for binary data. The engine makes them at their first mention, which is a third of a context's cost.
 * So they are taken at first need, or before a program that could overwrite one.
 */
export function binary(): Binary {
  if (kept) return kept;
  const { fromBase64, prototype } = Uint8Array;
  if (!fromBase64) throw new Error("This JavaScript engine is too old");
  const viewGetters = (owner: object): ViewGetters => [
    getter(owner, "buffer"),
    getter(owner, "byteOffset"),
    getter(owner, "byteLength"),
  ];
  kept = {
    Bytes: Uint8Array,
    toBase64: prototype.toBase64,
    fromBase64,
    bufferSize: getter(ArrayBuffer.prototype, "byteLength"),
    typedArrayName: getter(getPrototypeOf(prototype), toStringTag),
    typedArrayGetters: viewGetters(getPrototypeOf(prototype)),
    dataViewGetters: viewGetters(DataView.prototype),
    // biome-ignore format: a table
    views: [
      "Uint8Array", Uint8Array, "Uint8ClampedArray", Uint8ClampedArray, "Int8Array", Int8Array,
      "Uint16Array", Uint16Array, "Int16Array", Int16Array, "Uint32Array", Uint32Array, "Int32Array", Int32Array,
      "Float16Array", Float16Array, "Float32Array", Float32Array, "Float64Array", Float64Array,
      "BigUint64Array", BigUint64Array, "BigInt64Array", BigInt64Array, "DataView", DataView,
    ],
  };
  return kept;
}

/** Throws if `name` is not that of a view. */
export function makeView(name: string, buffer: ArrayBuffer): ArrayBufferView {
  return new (lookUp(binary().views, name) as Uint8ArrayConstructor)(buffer);
}
