/** A body as the document declares it. */
export interface DeclaredBody {
  readonly kind: "json" | "string" | "bytes" | "unknown";
  readonly mediaType: string;
  /** Those that its schema names, if it is JSON. */
  readonly types: readonly unknown[];
}

/** How the document wants a reply read, for when the server's label leaves doubt. */
export interface Meaning {
  /** Whether it declares bytes and no text, so that no label may turn the reply into a string. */
  readonly meansBytes: boolean;
  /** Whether it declares a string, so that a reply must be one even if some of it cannot be decoded. */
  readonly meansText: boolean;
  /** Whether every body is of a text format other than JSON. */
  readonly meansOnlyText: boolean;
  /** Whether it means a text as JSON. Absent if it never does. */
  readonly meansJson: ((text: string) => boolean) | undefined;
  /** Whether any body is JSON with a type other than string. */
  readonly meansTypedJson: boolean;
  /** Whether every body is JSON with a type other than string. */
  readonly meansOnlyJson: boolean;
}

export function meaningOf(bodies: readonly DeclaredBody[]): Meaning {
  const { json = [], string = [], bytes = [] } = Object.groupBy(bodies, ({ kind }) => kind);
  return {
    meansBytes: bytes.length > 0 && string.length === 0,
    meansText: string.length > 0 || json.some(({ types }) => types.includes("string")),
    meansOnlyText: string.length > 0 && string.length === bodies.length,
    meansJson: json.length > 0 ? (text) => json.some((body) => isJsonFor(text, body)) : undefined,
    meansTypedJson: json.some(isTyped),
    meansOnlyJson: json.length > 0 && bodies.every(isTyped),
  };
}

/** Servers send a string bare, and `1.10` must not become a number. */
function isJsonFor(text: string, body: DeclaredBody): boolean {
  if (isTyped(body)) return true;
  const { mediaType, types } = body;
  return mediaType !== "*/*" && (types.length === 0 || text.startsWith('"'));
}

function isTyped({ types }: DeclaredBody): boolean {
  return types.some((type) => type !== "string" && type !== "null");
}
