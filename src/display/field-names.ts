const MAX_FIELD_NAME = 40;
/** Words, with at most a short number after one of them: `createdAt`, `content-type`, `sha256`, `$ref`, `wind_10m`. */
const WORDS =
  /^[@$_]*\p{L}[\p{L}\p{M}_-]*(?:(?<![_-])\d{1,3}(?:[A-Z_-][\p{L}_-]*)?|(?<=_)\d{1,3}[a-z]{1,3})?$/u;
/** `cus_NffrFeUf`: a prefix, then letters in no convention's case. */
const PREFIXED_ID = /^[a-z]+_.*[A-Z].*[A-Z]/;

/** Whether a key reads as part of a schema. Ids, addresses, dates, paths and people's names are values. */
export function isFieldName(key: string): boolean {
  return key.length <= MAX_FIELD_NAME && WORDS.test(key) && !PREFIXED_ID.test(key);
}

/** `u1`, `u2`, `u3`: each could be a field, but together they are ids. */
export function areNumbered(keys: readonly string[]): boolean {
  return (
    keys.length > 1 && new Set(keys.map((key) => key.slice(0, MAX_FIELD_NAME).replace(/\d+/, ""))).size === 1
  );
}
