import { image, isViewable, type ToolImage } from "../../tools/image";
import { mayHoldLongInteger, parseJson } from "../json";

interface Block {
  type: string;
  text?: string;
  data?: string;
  mimeType?: string;
  uri?: string;
  resource?: { uri?: string; text?: string; blob?: string; mimeType?: string };
}

export interface McpResult {
  content?: Block[];
  structuredContent?: unknown;
  isError?: boolean;
}

/** What a program gets for a tool's result. Throws the server's text where the result is an error. */
export function valueOfResult({ content = [], structuredContent, isError }: McpResult): unknown {
  if (isError) throw errorOf({ content, structuredContent });
  if (structuredContent !== undefined) return withImages(unrounded(structuredContent, content), content);
  const values = content.map(valueOfBlock);
  if (values.length <= 1) return values[0] ?? null;
  return values.every((value) => typeof value === "string") ? values.join("\n") : values;
}

export function errorOf({ content = [], structuredContent }: McpResult): Error {
  return new Error(reasonOf(content, structuredContent));
}

/** The SDK has rounded any integer past 2^53. Its digits are still in the text that repeats the value. */
function unrounded(structured: unknown, content: Block[]): unknown {
  const { text } = content.find((block) => block.type === "text") ?? {};
  if (text === undefined || !mayHoldLongInteger(text)) return structured;
  try {
    return Bun.deepEquals(JSON.parse(text), structured, true) ? parseJson(text, numberOrDigits) : structured;
  } catch {
    return structured;
  }
}

/** The schema calls it a number, so it stays one if it can be sent back as it came. */
function numberOrDigits(digits: string): number | string {
  return String(Number(digits)) === digits ? Number(digits) : digits;
}

function reasonOf(content: Block[], structured: unknown): string {
  const text = content.flatMap((block) => block.text ?? block.resource?.text ?? []).join("\n");
  if (text.trim()) return text;
  if (structured !== undefined && structured !== null) return JSON.stringify(structured);
  const links = content.flatMap((block) => block.uri ?? block.resource?.uri ?? []);
  return links.length > 0
    ? `The tool failed. See ${links.join(", ")}`
    : "The tool failed and gave no reason.";
}

function valueOfBlock(block: Block): unknown {
  if (block.type === "text") return valueOfText(block.text ?? "");
  const blob = imageIn(block);
  return blob && block.resource ? { ...block, resource: { ...block.resource, blob } } : (blob ?? block);
}

function imageIn({ type, data, mimeType, resource }: Block): ToolImage | undefined {
  if (type !== "image" && !isViewable(resource?.mimeType ?? "")) return undefined;
  try {
    return image(data ?? resource?.blob ?? "", mimeType ?? resource?.mimeType ?? "");
  } catch {
    // No model would take it as an image, but the call succeeded.
    return undefined;
  }
}

/** Only objects and arrays are parsed: the text `42` may be a file's content or an id. */
function valueOfText(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    return parseJson(text, String);
  } catch {
    return text;
  }
}

/** Puts each image in the place of its copy in the structured value, or else under `images`. */
function withImages(structured: unknown, content: Block[]): unknown {
  const images = new Map<unknown, ToolImage>();
  for (const block of content) {
    const found = imageIn(block);
    if (found) images.set(block.data ?? block.resource?.blob, found);
  }
  if (images.size === 0) return structured;
  const unplaced = new Set(images.values());
  const value = JSON.parse(JSON.stringify(structured), (key, part) => {
    const found = images.get(part?.type === "image" ? part.data : key === "blob" && part);
    if (found) unplaced.delete(found);
    return found ?? part;
  });
  if (unplaced.size === 0) return value;
  const hasRoom = value?.constructor === Object && !("images" in value);
  return hasRoom ? { ...value, images: [...unplaced] } : [value, ...unplaced];
}
