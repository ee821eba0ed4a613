import { numberer } from "./numberer";

const ASCII_IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** Unicode allows the two katakana middle dots in an identifier, but the engine does not. */
const UNUSABLE = /(?:[^\p{ID_Continue}$]|[\u30fb\uff65])+/gu;

export function isIdentifier(name: string): boolean {
  return ASCII_IDENTIFIER.test(name) || (/^[\p{ID_Start}_$]/u.test(name) && name.search(UNUSABLE) < 0);
}

/** `get-sum` gives `get_sum`, and `2fa` gives `_2fa`. */
export function toIdentifier(name: string): string {
  const joined = name.replace(UNUSABLE, "_");
  return isIdentifier(joined) ? joined : `_${joined}`;
}

/**
 * Gives each key of one scope an identifier. A usable key keeps its name, no identifier is another
 * key, and the order of the keys makes no difference.
 */
export function identifiersFor(keys: readonly string[], reserved: ReadonlySet<string>): Map<string, string> {
  const identifiers = new Map(keys.map((key) => [key, key]));
  const taken = new Set(keys);
  const unique = numberer("_");
  for (const key of keys.filter((key) => reserved.has(key) || !isIdentifier(key)).sort()) {
    const joined = toIdentifier(key);
    const base = reserved.has(joined) ? `${joined}_` : joined;
    const identifier = unique(base, (name) => taken.has(name));
    taken.add(identifier);
    identifiers.set(key, identifier);
  }
  return identifiers;
}
