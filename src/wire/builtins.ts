export type Builtins = ReturnType<typeof captureBuiltins>;

/**
 * Takes the builtins that the bridge needs, before a program can overwrite one. Methods are called
 * through `apply`, since a program can overwrite `call` too.
 *
 * The guest runs this function from its source text, so it refers to nothing outside itself.
 */
export function captureBuiltins() {
  const { getPrototypeOf, setPrototypeOf, getOwnPropertyDescriptor, defineProperty } = Object;
  const getter = (owner: object, key: PropertyKey) =>
    getOwnPropertyDescriptor(owner, key)?.get as () => never;
  const viewGetters = (owner: object) => ({
    buffer: getter(owner, "buffer"),
    offset: getter(owner, "byteOffset"),
    size: getter(owner, "byteLength"),
  });
  const typedArray: object = getPrototypeOf(Uint8Array.prototype);
  const errors = { __proto__: null, TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError };
  const PlainError = Error;
  const PlainSet = Set;
  const setMethods = { __proto__: null, add: Set.prototype.add, has: Set.prototype.has };
  if (!Uint8Array.fromBase64) throw new Error("This JavaScript engine is too old");

  /** Assignment would run a setter that a prototype may have. */
  function define(target: object, key: PropertyKey, value: unknown, enumerable: boolean): void {
    const descriptor = { __proto__: null, value, enumerable, writable: true, configurable: true };
    defineProperty(target, key, descriptor as PropertyDescriptor);
  }

  return {
    define,
    makeError(name: string, message: string): Error {
      const standard = (errors as unknown as Record<string, ErrorConstructor>)[name];
      const error = new (standard ?? PlainError)(message);
      if (standard === undefined && name !== "Error") define(error, "name", name, false);
      return error;
    },
    getPrototypeOf,
    getOwnPropertyDescriptor,
    defineProperty,
    setPrototypeOf,
    ownNames: Object.getOwnPropertyNames,
    keys: Object.keys,
    /** `Object.keys` and `Object.values` hold a string for every index at once, which can fill the memory. */
    countKeys(array: unknown[]): number {
      let count = 0;
      for (const _ in array) count++;
      return count;
    },
    hasOwn: Object.hasOwn,
    box: Object,
    objectPrototype: Object.prototype,
    describe: Object.prototype.toString,
    isPrototypeOf: Object.prototype.isPrototypeOf,
    apply: Reflect.apply as unknown as (
      method: (...args: never[]) => unknown,
      self: unknown,
      args: unknown[],
    ) => never,
    isArray: Array.isArray,
    flat: Array.prototype.flat,
    isView: ArrayBuffer.isView,
    parse: JSON.parse,
    stringify: JSON.stringify,
    slice: String.prototype.slice,
    digits: BigInt.prototype.toString,
    unboxNumber: Number.prototype.valueOf,
    unboxString: String.prototype.valueOf,
    unboxBoolean: Boolean.prototype.valueOf,
    unboxBigInt: BigInt.prototype.valueOf,
    getTime: Date.prototype.getTime,
    regExpSource: getter(RegExp.prototype, "source"),
    regExpFlags: getter(RegExp.prototype, "flags"),
    /** An empty set whose `add` and `has` are out of a program's reach, yet as quick as any method. */
    privateSet: (): Set<object> => setPrototypeOf(new PlainSet(), setMethods),
    setAdd: setMethods.add,
    setEach: Set.prototype.forEach,
    mapGet: Map.prototype.get,
    mapSet: Map.prototype.set,
    mapEach: Map.prototype.forEach,
    bufferSize: getter(ArrayBuffer.prototype, "byteLength"),
    toBase64: Uint8Array.prototype.toBase64,
    fromBase64: Uint8Array.fromBase64,
    typedArrayName: getter(typedArray, Symbol.toStringTag),
    typedArrayGetters: viewGetters(typedArray),
    dataViewGetters: viewGetters(DataView.prototype),
    types: { Array, ArrayBuffer, BigInt, Boolean, Date, Error, Map, Number, Promise, RegExp, Set, String },
    views: {
      __proto__: null,
      ...{
        DataView,
        Int8Array,
        Uint8Array,
        Uint8ClampedArray,
        Int16Array,
        Uint16Array,
        Int32Array,
        Uint32Array,
      },
      ...{ Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array },
    } as unknown as Record<string, Uint8ArrayConstructor>,
  };
}
