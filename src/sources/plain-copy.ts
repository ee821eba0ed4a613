/** Copies input that has passed `checkSendable`: dates, URLs and `undefined` fare as they do in JSON. */
export function plainCopy(value: unknown, fromBigInt: (value: bigint) => unknown): unknown {
  if (typeof value === "bigint") return fromBigInt(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
  if (Array.isArray(value)) return Array.from(value, (item) => plainCopy(item ?? null, fromBigInt));
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(defined.map(([key, item]) => [key, plainCopy(item, fromBigInt)]));
}
