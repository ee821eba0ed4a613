import type { Attachment } from "../code-mode/types";

/** The formats that models can look at. */
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;
export type ImageType = (typeof IMAGE_TYPES)[number];

export function isViewable(mimeType: string): mimeType is ImageType {
  return IMAGE_TYPES.includes(mimeType as ImageType);
}

/** An image in a tool's result. It goes to the model as an image; the program gets a placeholder. */
export class ToolImage {
  readonly attachment: Attachment;
  readonly placeholder: { type: "image"; mimeType: string; attached: true };

  constructor(attachment: Attachment) {
    this.attachment = attachment;
    this.placeholder = { type: "image", mimeType: attachment.mimeType, attached: true };
  }
}

/** Wraps an image, as bytes or base64, for a handler to return: alone, or anywhere inside its result. */
export function image(data: Uint8Array | ArrayBuffer | string, mimeType: string): ToolImage {
  if (typeof mimeType !== "string" || !/^image\/[\w.+-]+$/i.test(mimeType)) {
    throw new TypeError(`image() needs a media type such as "image/png", but got ${Bun.inspect(mimeType)}.`);
  }
  const bytes = toBytes(data);
  if (bytes.length === 0) throw new TypeError("image() was given no data.");
  return new ToolImage({ type: "image", mimeType: mimeType.toLowerCase(), data: bytes.toString("base64") });
}

function toBytes(data: unknown): Buffer {
  if (data instanceof ArrayBuffer) return Buffer.from(data);
  if (data instanceof Uint8Array) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data !== "string") {
    throw new TypeError("image() needs a Uint8Array, an ArrayBuffer or base64 text.");
  }
  // Buffer skips what it cannot decode, and a provider refuses a whole request over one bad image.
  try {
    return Buffer.from(atob(data), "latin1");
  } catch {
    throw new TypeError("image() was given text that is not base64. Pass the data, not a path or a URL.");
  }
}
