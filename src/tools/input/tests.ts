import { type Bounds, isOfKind, type SchemaNode } from "../schema/node";

export type Test = (value: unknown) => boolean;

/** The checks of a node that ajv lacks, gets wrong for values beyond JSON, or does in quadratic time. */
export function extraTestsOf({ kinds, bounds, pattern, format, uniqueItems }: SchemaNode): Test[] {
  const tests: Test[] = [];
  if (kinds) tests.push((value) => kinds.some((kind) => isOfKind(value, kind)));
  if (bounds && kinds?.some((kind) => kind === "bigint" || kind === "Date" || kind === "Uint8Array")) {
    tests.push((value) => isWithin(bounds, magnitudeOf(value)));
  }
  const step = Number(bounds?.multipleOf);
  if (step) tests.push((value) => typeof value !== "number" || isNearlyWhole(value / step));
  if (pattern) tests.push((value) => typeof value !== "string" || pattern.test(value));
  // ajv-formats refuses a `url` on localhost or a private network.
  if (format === "url") tests.push((value) => typeof value !== "string" || URL.canParse(value));
  if (uniqueItems) {
    tests.push((value) => !Array.isArray(value) || new Set(value.map(canonicalText)).size === value.length);
  }
  return tests;
}

/** In floating point, 0.3 / 0.1 is not quite 3. */
function isNearlyWhole(quotient: number): boolean {
  return Math.abs(quotient - Math.round(quotient)) <= Math.abs(quotient) * 2 * Number.EPSILON;
}

function magnitudeOf(value: unknown): number | bigint | undefined {
  if (value instanceof Date) return value.getTime();
  if (value instanceof Uint8Array) return value.length;
  return typeof value === "bigint" ? value : undefined;
}

function isWithin(bounds: Bounds, size: number | bigint | undefined): boolean {
  if (size === undefined) return true;
  const {
    minimum = size,
    maximum = size,
    exclusiveMinimum = -Infinity,
    exclusiveMaximum = Infinity,
  } = bounds;
  const step = bounds.multipleOf ?? 1;
  const isOnStep = !Number.isInteger(Number(step)) || BigInt(size) % BigInt(step) === 0n;
  return size >= minimum && size <= maximum && size > exclusiveMinimum && size < exclusiveMaximum && isOnStep;
}

function canonicalText(item: unknown): string {
  return JSON.stringify(item, (_key, value: unknown) => {
    if (typeof value === "bigint") return { "\0bigint": String(value) };
    if (value instanceof Map || value instanceof Set) return [...value];
    if (!isOfKind(value, "object")) return value;
    return Object.fromEntries(Object.entries(value as object).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
