import type { Fields } from "../../tools/values";
import { fieldsOf, listOf, typesOf } from "./document";
import type { Parameter } from "./parameters";
import type { References } from "./references";

type Path = readonly (string | number)[];

const isUnsafe = (value: unknown): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);

/** Whether a keyword names an integer that lost digits as the document was read. */
export function isRounded(schema: Fields, keyword: string): boolean {
  if (keyword !== "enum" && keyword !== "const" && keyword !== "default") return false;
  return [schema[keyword]].flat().some(isUnsafe) && !typesOf(schema).includes("number");
}

/** Throws for a number past 2^53 at a path that must be exact: rounded, it would name another record. */
export function checkExact(input: unknown, key: string, mustBeExact: (path: Path) => boolean): void {
  const path: (string | number)[] = [];
  function check(value: unknown): void {
    if (isUnsafe(value) && mustBeExact(path)) {
      throw new RangeError(
        `${[key, ...path].join(".")} is too large for a number to hold exactly. Write it as a BigInt, such as 123n, or in JSON as a string of digits.`,
      );
    }
    if (typeof value !== "object" || value === null || value instanceof Uint8Array) return;
    for (const step of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      path.push(step);
      check((value as Fields)[step]);
      path.pop();
    }
  }
  check(input);
}

/** A parameter often holds an id whatever its type, so there only a field typed `number` may be rounded. */
export function isExactIn({ isJson, schema }: Parameter, path: Path, references: References): boolean {
  if (isJson) return isIntegerAt(schema, path, references);
  const isField = path.some((step) => typeof step === "string");
  return !isField || !typesAt(schema, path, references).includes("number");
}

export function isIntegerAt(schema: unknown, path: Path, references: References): boolean {
  const types = typesAt(schema, path, references);
  return types.includes("integer") && !types.includes("number");
}

function typesAt(schema: unknown, path: Path, references: References): unknown[] {
  let parts = references.variants([schema]).flat();
  for (const step of path) {
    const inner = parts.map((part) =>
      typeof step === "number"
        ? (listOf(part.prefixItems)[step] ?? part.items)
        : (fieldsOf(part.properties)[step] ?? part.additionalProperties),
    );
    parts = references.variants(inner).flat();
  }
  return parts.flatMap(typesOf);
}

/** Numbers to validate in place of BigInts: each about as large, and no two alike, for `uniqueItems`. */
export function standInsFor(integers: Iterable<bigint>): Map<bigint, number> {
  const sizeOf = (integer: bigint) => Math.abs(Number(integer));
  const standIns = new Map<bigint, number>();
  let ceiling = Infinity;
  for (const integer of [...integers].sort((a, b) => sizeOf(b) - sizeOf(a))) {
    const size = Math.min(sizeOf(integer), ceiling);
    if (isUnsafe(sizeOf(integer))) ceiling = size * (1 - Number.EPSILON);
    standIns.set(integer, integer < 0n ? -size : size);
  }
  return standIns;
}
