// The builtins that the bridge needs, taken before a program can overwrite one. Methods are called through
// `apply`, since a program can overwrite `call` too. Every context runs this file, and pays for each field of
// an object literal, so tables here are arrays.

export const { getPrototypeOf, setPrototypeOf, getOwnPropertyDescriptor, defineProperty, keys, hasOwn } =
  Object;
export const objectPrototype = Object.prototype;
export const objectToString = objectPrototype.toString;
const isAncestorOf = objectPrototype.isPrototypeOf;
export const apply = Reflect.apply as unknown as (
  method: (...args: never[]) => unknown,
  self: unknown,
  args: unknown[],
) => never;
export const { ownKeys } = Reflect;
export const sourceOf = Function.prototype.toString;
export const { parse, stringify } = JSON;
export const { isArray } = Array;
export const { isView } = ArrayBuffer;
export const { concat, join, slice: sliceList, toSpliced } = Array.prototype;
export const { isConcatSpreadable, toStringTag } = Symbol;
export const { includes, slice, valueOf: unboxString } = String.prototype;
export const { toString: digits, valueOf: unboxBigInt } = BigInt.prototype;
export const unboxNumber = Number.prototype.valueOf;
export const unboxBoolean = Boolean.prototype.valueOf;
export const { getTime } = Date.prototype;
export const { add: setAdd, has: setHas, forEach: setEach } = Set.prototype;
export const { get: mapGet, set: mapSet, forEach: mapEach } = Map.prototype;

export const RealArrayBuffer = ArrayBuffer;
export const RealBigInt = BigInt;
export const RealBoolean = Boolean;
export const RealDate = Date;
export const RealError = Error;
export const RealMap = Map;
export const RealNumber = Number;
export const RealObject = Object;
export const RealPromise = Promise;
export const RealRegExp = RegExp;
export const RealSet = Set;
export const RealString = String;

export type Getter = () => never;
export const getter = (owner: object, key: PropertyKey): Getter =>
  getOwnPropertyDescriptor(owner, key)?.get as Getter;

export const regExpSource = getter(RegExp.prototype, "source");
export const regExpFlags = getter(RegExp.prototype, "flags");

/** Each name is followed by its constructor. */
export type Table = readonly unknown[];
// biome-ignore format: a table
const ERRORS: Table = [
  "Error", Error, "TypeError", TypeError, "RangeError", RangeError, "SyntaxError", SyntaxError,
  "ReferenceError", ReferenceError, "EvalError", EvalError, "URIError", URIError,
];

export function lookUp(table: Table, name: string): unknown {
  for (let i = 0; i < table.length; i += 2) if (table[i] === name) return table[i + 1];
  return undefined;
}

export function makeError(name: string, message: string): Error {
  const standard = lookUp(ERRORS, name) as ErrorConstructor | undefined;
  const error = new (standard ?? RealError)(message);
  if (standard === undefined) define(error, "name", name, false);
  return error;
}

/** Assignment would run a setter that a prototype may have. */
export function define(target: object, key: PropertyKey, value: unknown, enumerable: boolean): void {
  const descriptor = { __proto__: null, value, enumerable, writable: true, configurable: true };
  defineProperty(target, key, descriptor as PropertyDescriptor);
}

export function inherits(value: unknown, type: { prototype: unknown }): boolean {
  return apply(isAncestorOf, type.prototype, [value]);
}

/** Whether `array` has no holes and no named properties. Indices are listed first, so the last key tells. */
export function isDense(array: unknown[]): boolean {
  const { length } = array;
  // `Object.keys` is quicker, but on a long array its strings, all held at once, can fill the memory.
  if (length < 256) {
    const names = keys(array);
    return names.length === length && (length === 0 || +(names[length - 1] as string) === length - 1);
  }
  let count = 0;
  for (const key in array) {
    if (count === length) return !hasOwn(array, key);
    if (++count === length && +key !== length - 1) return false;
  }
  return count === length;
}

let setMethods: object | undefined;

/** An empty set whose `add` and `has` are out of a program's reach, yet as quick as any method. */
export function privateSet(): Set<object> {
  setMethods ??= { __proto__: null, add: setAdd, has: setHas };
  return setPrototypeOf(new RealSet(), setMethods);
}
