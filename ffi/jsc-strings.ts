import type { Pointer } from "bun:ffi";
import type { JscApi } from "./jsc-api";

const reusable = Buffer.from(new ArrayBuffer(1 << 20));

function scratch(bytes: number): Buffer {
  return bytes <= reusable.length ? reusable : Buffer.allocUnsafe(bytes);
}

/** The caller releases the result. */
export function createString(api: JscApi, text: string): Pointer {
  const bytes = scratch(text.length * 2 + 1);
  // ASCII is kept at one byte a character, but only by the call that stops at the first NUL.
  if (Buffer.byteLength(text) === text.length && !text.includes("\0")) {
    bytes[bytes.write(text, "latin1")] = 0;
    return api.JSStringCreateWithUTF8CString(bytes) as Pointer;
  }
  bytes.write(text, "utf16le");
  return api.JSStringCreateWithCharacters(bytes, text.length) as Pointer;
}

/** Releases `string`, which must be well formed, as JSON text is. */
export function takeString(api: JscApi, string: Pointer): string {
  const bytes = scratch(api.JSStringGetLength(string) * 3 + 1);
  const written = api.JSStringGetUTF8CString(string, bytes, bytes.length);
  api.JSStringRelease(string);
  return bytes.toString("utf8", 0, written - 1);
}
