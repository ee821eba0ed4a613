import { isUtf8 } from "node:buffer";
import { image, isViewable } from "../../tools/image";
import { jsonOr } from "../json";
import type { Secrets } from "../secrets";
import { cutShort, HttpError } from "./errors";
import type { ExpectedReply } from "./expected-reply";
import { essenceOf, replyKindOf } from "./media";
import type { Meaning } from "./reply-meaning";
import type { Endpoint } from "./request";
import type { Reply } from "./send";

/** What servers call a body that they were not told the type of. */
const UNTOLD_TYPES = /^text\/(plain|html)$|\/(octet-stream|\*)$/;
/** Names for JSON that are older than its own, or a vendor's. */
const JSON_ALIASES = /javascript$|-json(-[\d.]+)?$/;
/** Some servers add a charset to every type, and a file of these types may be valid UTF-8 by chance. */
const BINARY_TYPES = /^(?!application\/)|\/(pdf|octet-stream|x-tar)$|protobuf$/;
/** By a body's first two bytes. A byte order mark outranks the charset, as in browsers. */
const MARKED_CHARSETS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be", efbb: "utf-8" };
/** An error with a larger body would be too large to take its `status` into the sandbox. */
const MAX_ERROR_BYTES = 2 ** 17;

const WEB_PAGE = /^\s*<(!doctype html|html)/i;
const SIGN_IN_PATH = /\/(wp-)?((log|sign)[-_]?(in|on)|sso|authorize)([/;.]|$)/i;
/** These operations end at a sign-in page when they work. */
const SIGN_IN_OR_OUT = /\/((log|sign)[-_]?(in|on|out|off)|sso|authorize)\b/i;

interface ReplyReading {
  maxBytes: number;
  signal: AbortSignal;
  /** Those of the request. A server may quote them in an error. */
  secrets(): Secrets;
}

/** Gives JSON as a value, text as a string, a picture as an image, the rest as bytes, and nothing as null. */
export async function readReply(
  { response, movedTo }: Reply,
  { method, path }: Endpoint,
  expected: ExpectedReply,
  { maxBytes, signal, secrets }: ReplyReading,
): Promise<unknown> {
  const label = `${method} ${path}`;
  const room = response.ok ? maxBytes : Math.min(maxBytes, MAX_ERROR_BYTES);
  const { bytes, isWhole } = await readAtMost(response, room).catch((cause) => {
    signal.throwIfAborted();
    // Its message quotes the URL, whose query may hold a key.
    const fault = cause?.code ?? cause?.name;
    if (!response.ok) throw new HttpError(label, response.status, `its body broke off (${fault})`, undefined);
    throw new Error(
      `${label} was answered with HTTP ${response.status}, but the reply broke off (${fault}).`,
      { cause },
    );
  });
  const contentType =
    response.headers.get("content-type") || expected.accept?.split(",")[0] || "application/octet-stream";
  if (!response.ok) {
    const received = decodeBody(bytes, contentType);
    const text = secrets().hideInJson(isWhole ? received : cutShort(received));
    throw new HttpError(label, response.status, text, jsonOr(text, text));
  }
  if (!isWhole) {
    throw new RangeError(
      `${label} succeeded, but its reply is over the limit of ${maxBytes} bytes. Ask for less at a time.`,
    );
  }
  if (bytes.length === 0) return null;
  const isPage = essenceOf(contentType) === "text/html";
  const meaning = expected.meaningAt(response.status);
  if (isPage && movedTo && isSignInPage(movedTo, meaning) && !SIGN_IN_OR_OUT.test(path))
    throw new Error(
      `${label} was redirected to a sign-in page. The host's credentials are missing or have expired.`,
    );
  const value = bodyValueOf(bytes, contentType, response.headers, meaning);
  if (!(isPage && meaning.meansOnlyJson && typeof value === "string" && WEB_PAGE.test(value))) return value;
  throw new Error(
    `${label} was answered with a web page, and not the JSON that its document declares. ` +
      "The API's address may be wrong, or its sign-in may have expired.",
  );
}

/** An operation that declares a page may lead to one about signing in, such as `/docs/sso/setup`. */
function isSignInPage({ pathname }: URL, { meansText }: Meaning): boolean {
  return SIGN_IN_PATH.test(meansText ? (/\/[^/]*\/?$/.exec(pathname)?.[0] ?? "") : pathname);
}

function bodyValueOf(
  bytes: Uint8Array,
  contentType: string,
  headers: Headers,
  { meansBytes, meansText, meansOnlyText, meansJson, meansTypedJson }: Meaning,
): unknown {
  const essence = essenceOf(contentType);
  if (isViewable(essence)) return meansBytes ? bytes : image(bytes, essence);
  const isFile =
    /^\s*attachment/i.test(headers.get("content-disposition") ?? "") && !meansTypedJson && !meansText;
  if (isFile && meansBytes) return bytes;
  const kind = replyKindOf(contentType);
  const mayBeText = claimsText(contentType) || (meansOnlyText && UNTOLD_TYPES.test(essence));
  const isLabelledText = kind === "bytes" ? mayBeText && isUtf8(bytes) : kind !== "multipart";
  const isText = kind === "json" || (isLabelledText && !meansBytes);
  const mayBeJson = meansJson && !isFile && (UNTOLD_TYPES.test(essence) || JSON_ALIASES.test(essence));
  if (!isText && !mayBeJson) return bytes;
  const text = decodeBody(bytes, contentType);
  // A web page is read whatever its faults, so that one in place of JSON is noticed.
  const isSpoilt = !meansText && essence !== "text/html" && text.includes("\ufffd") && !isUtf8(bytes);
  // The request has had its effect by now, so a body that is not the promised JSON is still handed over.
  const unparsed = isText && !isSpoilt ? text : bytes;
  const isJson = kind === "json" ? !isFile || headers.has("content-type") : mayBeJson && meansJson(text);
  return isJson ? jsonOr(text, unparsed) : unparsed;
}

function claimsText(contentType: string): boolean {
  return /charset=(?!binary)/i.test(contentType) && !BINARY_TYPES.test(essenceOf(contentType));
}

/** Servers name charsets that do not exist, such as `utf8mb4`, and mean UTF-8. */
export function decodeBody(bytes: Uint8Array, contentType: string): string {
  const charset =
    MARKED_CHARSETS[bytes.subarray(0, 2).toHex()] ?? /charset="?([^";]+)/i.exec(contentType)?.[1];
  try {
    return new TextDecoder(charset as Bun.Encoding | undefined).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

/** Counts what arrives, after decompression, rather than trusting Content-Length. */
export async function readAtMost({ body }: Response, maxBytes: number) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Bun.concatArrayBuffers(chunks, maxBytes, true), isWhole: size <= maxBytes };
}
