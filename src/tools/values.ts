export type Fields = Record<string, unknown>;

/** Arrays too. */
export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null;
}

export function isFields(value: unknown): value is Fields {
  return isObject(value) && !Array.isArray(value);
}

/** Could be a table by name, which a Map, a list or a promise of one is not. */
export function isRecord(value: unknown): value is Fields {
  return isObject(value) && !(Symbol.iterator in value) && !(value instanceof Promise);
}

/** `Object` for a literal and for an instance of a user's class; else such as `Date` or `Map`. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
