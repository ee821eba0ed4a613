const REASONS: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "is a directory",
  EACCES: "permission denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "not valid UTF-8 or UTF-16. Save it as UTF-8",
};
/** By the first byte of the byte order mark. Neither byte occurs in UTF-8. */
const UTF_16: Record<number, string> = { 254: "utf-16be", 255: "utf-16le" };

/** A file's text, without its byte order mark. Throws an error that names the file. */
export async function readText(file: string, source = Bun.file(file)): Promise<string> {
  try {
    const bytes = await source.bytes();
    return new TextDecoder(UTF_16[bytes[0] ?? 0] as Bun.Encoding | undefined, { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new Error(`${file}: ${REASONS[code] ?? message}.`);
  }
}
