/** The printer and the validator load at first use, so that importing the package stays quick. */
export function loadPrinter(): typeof import("./print/signatures") {
  return require("./print/signatures");
}

export function loadParser(): typeof import("./input/parser") {
  return require("./input/parser");
}

export function loadJsonReader(): typeof import("./input/from-json") {
  return require("./input/from-json");
}

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = make();
  cache.set(key, value);
  return value;
}
