/** `JSON.rawJSON` and the reviver's third argument, which older TypeScript libraries lack. */
const exact = JSON as unknown as {
  rawJSON(text: string): unknown;
  parse(
    text: string,
    reviver: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
};

export function mayHoldLongInteger(json: string): boolean {
  return /(?<![\w".])\d{16}/.test(json);
}

/** An integer too large for a number is made from its digits: rounded, it would name another record. */
export function parseJson(text: string, fromDigits: (digits: string) => unknown = BigInt): unknown {
  if (!mayHoldLongInteger(text)) return JSON.parse(text);
  return exact.parse(text, (_key, value, { source }) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source)
      ? fromDigits(source)
      : value,
  );
}

export function jsonOr(text: string, fallback: unknown): unknown {
  try {
    return parseJson(text);
  } catch {
    return fallback;
  }
}

export function stringifyJson(value: unknown): string {
  return JSON.stringify(value, (_key, item) => {
    if (typeof item === "bigint") return exact.rawJSON(String(item));
    return item instanceof Uint8Array ? item.toBase64() : item;
  });
}
