import { type Pointer, toBuffer } from "bun:ffi";
import type { JscApi } from "./jsc-api";

const scratch = Buffer.from(new ArrayBuffer(2 ** 21));

/** The caller releases the result. */
export function createString(api: JscApi, text: string): Pointer {
  const fits = text.length * 2 <= scratch.length;
  // The engine reads UTF-8 thirty times slower, but then keeps ASCII in half the memory. It stops at a NUL.
  if (!fits && Buffer.byteLength(text) === text.length && !text.includes("\0")) {
    const bytes = Buffer.alloc(text.length + 1);
    bytes.write(text, "latin1");
    return api.JSStringCreateWithUTF8CString(bytes) as Pointer;
  }
  const bytes = fits ? scratch : Buffer.allocUnsafe(text.length * 2);
  bytes.write(text, "utf16le");
  return api.JSStringCreateWithCharacters(bytes, text.length) as Pointer;
}

/** Releases `string`, which must be well formed, as JSON text is. */
export function takeString(api: JscApi, string: Pointer): string {
  const length = api.JSStringGetLength(string);
  const text =
    length < 256
      ? scratch.toString("utf8", 0, api.JSStringGetUTF8CString(string, scratch, scratch.length) - 1)
      : toBuffer(api.JSStringGetCharactersPtr(string) as Pointer, 0, length * 2).toString("utf16le");
  api.JSStringRelease(string);
  return text;
}
