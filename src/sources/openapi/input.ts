/** Copies input that has passed `checkSendable`: dates and URLs become text, and undefined fields go. */
export function plainCopy(value: unknown, fromBigInt: (value: bigint) => unknown): unknown {
  if (typeof value === "bigint") return fromBigInt(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (value instanceof Date || value instanceof URL) return value.toJSON();
  if (Array.isArray(value)) return value.map((item) => plainCopy(item, fromBigInt));
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(defined.map(([key, item]) => [key, plainCopy(item, fromBigInt)]));
}
