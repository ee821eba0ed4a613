import type { GuestModule } from "../module";
import { bytesOf, PIECE } from "./parts/binary-string";

const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** By way of `encodeURIComponent`, the engine's own UTF-8 encoder. */
function utf8Of(input: string): Uint8Array {
  if (!/[\x80-\uffff]/.test(input)) return bytesOf(input);
  const text = input.toWellFormed();
  let binary = "";
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    binary += unescape(encodeURIComponent(text.slice(start, end)));
  }
  return bytesOf(binary);
}

function viewOf(input: unknown): Uint8Array {
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw new TypeError("decode needs a Uint8Array or an ArrayBuffer.");
}

class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  get [Symbol.toStringTag](): string {
    return "TextEncoder";
  }

  encode(text: unknown = ""): Uint8Array {
    return utf8Of(`${text}`);
  }

  encodeInto(text: unknown, target: Uint8Array): { read: number; written: number } {
    if (!(target instanceof Uint8Array)) throw new TypeError("encodeInto needs a Uint8Array to write into.");
    const bytes = utf8Of(`${text}`.slice(0, target.length));
    let written = Math.min(bytes.length, target.length);
    while (isContinuation(bytes[written])) written--;
    const fitting = bytes.subarray(0, written);
    target.set(fitting);
    // Four bytes stand for a surrogate pair.
    const read = fitting.reduce((units, byte) => units + (byte >= 0xf0 ? 2 : +!isContinuation(byte)), 0);
    return { read, written };
  }
}

const textModule: GuestModule = ({ native }) => {
  let decoders = 0;

  class TextDecoder {
    readonly #id = decoders++;
    readonly #settings: { encoding: string; fatal: boolean; ignoreBOM: boolean };
    #isMidStream = false;

    constructor(label: unknown = "utf-8", options?: { fatal?: unknown; ignoreBOM?: unknown }) {
      const encoding = label === "utf-8" ? label : (native("encodingOf", `${label}`) as string);
      this.#settings = { encoding, fatal: !!options?.fatal, ignoreBOM: !!options?.ignoreBOM };
    }

    get encoding(): string {
      return this.#settings.encoding;
    }

    get fatal(): boolean {
      return this.#settings.fatal;
    }

    get ignoreBOM(): boolean {
      return this.#settings.ignoreBOM;
    }

    get [Symbol.toStringTag](): string {
      return "TextDecoder";
    }

    decode(input: unknown = new Uint8Array(), options?: { stream?: unknown }): string {
      const bytes = viewOf(input);
      const starts = !this.#isMidStream;
      this.#isMidStream = !!options?.stream;
      let text = "";
      for (let at = 0; at === 0 || at < bytes.length; at += PIECE) {
        const piece = bytes.subarray(at, at + PIECE).toBase64();
        const goesOn = this.#isMidStream || at + PIECE < bytes.length;
        text += native("decodeText", this.#id, starts && at === 0 ? this.#settings : null, piece, goesOn);
      }
      return text;
    }
  }

  return { TextEncoder, TextDecoder };
};

export default textModule;
