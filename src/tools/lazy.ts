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
