const MAX_NAME_LENGTH = 64;
const ACCEPTED = new RegExp(`^[\\w-]{1,${MAX_NAME_LENGTH}}$`);

/** `__proto__` would be lost from the records in which SDKs keep tools. */
const isAccepted = (name: string): boolean => ACCEPTED.test(name) && name !== "__proto__";

/**
 * A name that every provider accepts: the name itself if it can be. The hash keeps `a.b` apart from
 * `a_b`, and makes the result the same in every process, whatever the other tools are.
 */
export function providerName(name: string): string {
  if (isAccepted(name)) return name;
  const hash = Bun.hash.crc32(name).toString(16).padStart(8, "0");
  return `${name.replace(/[^\w-]+/g, "_").slice(0, MAX_NAME_LENGTH - hash.length - 1)}_${hash}`;
}
