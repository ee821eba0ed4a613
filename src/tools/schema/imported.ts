const imported = new WeakSet<object>();

/** The names that stand for a format where it need not be RFC 3339's. ajv-formats leaves the last unchecked. */
export const ISO_FORMATS = new Map([
  ["date-time", "iso-date-time"],
  ["time", "iso-time"],
  ["duration", "iso-duration"],
]);

/** Marks a server's schema. Servers take all of ISO 8601 under a time format, a time with no zone above all. */
export function asImported<Schema extends object>(schema: Schema): Schema {
  imported.add(schema);
  return schema;
}

export function isImported(schema: object): boolean {
  return imported.has(schema);
}
