import type { GuestModule } from "../module";
import { binaryOf, bytesOf } from "./parts/binary-string";

function invalid(message: string): Error {
  return Object.defineProperty(new Error(message), "name", { value: "InvalidCharacterError" });
}

const base64Module: GuestModule = () => ({
  btoa(data: unknown): string {
    const text = `${data}`;
    if (!/[\u0100-\uffff]/.test(text)) return bytesOf(text).toBase64();
    throw invalid(
      "btoa takes only Latin-1 text. For any text, write new TextEncoder().encode(text).toBase64().",
    );
  },

  atob(data: unknown): string {
    const text = `${data}`;
    try {
      return binaryOf(Uint8Array.fromBase64(text));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const advice = /[-_]/.test(text) ? ' For base64url, first replace "-" with "+" and "_" with "/".' : "";
      throw invalid(`atob was given text that is not base64.${advice}`);
    }
  },
});

export default base64Module;
