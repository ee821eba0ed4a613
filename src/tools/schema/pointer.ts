/** One part of a JSON Pointer in a URI fragment. */
export function pointerKey(part: string): string {
  return part
    .replace(/(?:%[\dA-F]{2})+/gi, percentDecoded)
    .replaceAll("~1", "/")
    .replaceAll("~0", "~");
}

/** Generators often leave a `%` in a name unescaped. */
function percentDecoded(escapes: string): string {
  try {
    return decodeURIComponent(escapes);
  } catch {
    return escapes;
  }
}
