import { unescape as percentDecode } from "node:querystring";
import { untilAborted } from "../../run/until-aborted";
import type { ApiRequest } from "./request";
import { isHttp } from "./servers";
import { percentEncode } from "./styles";
import type { OpenApiOptions } from "./types";

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Any other header may be a credential, whatever its name. */
const PUBLIC_HEADERS = ["accept", "content-type", "user-agent"];
/** Any other query parameter may be one too. */
const SETTING = /^(?:v|(?:api[-_]?)?version|format|alt|lang|locale)$/i;

export interface Transport extends Pick<OpenApiOptions, "fetch" | "followRedirect"> {
  /** The host's part of the query string. */
  readonly query: URLSearchParams;
}

export interface Reply {
  readonly response: Response;
  /** Where the last redirect led, if there was one. */
  readonly movedTo: URL | undefined;
}

/** Follows redirects itself, since fetch would carry a header such as `X-Api-Key` to another origin. */
export async function send(first: ApiRequest, transport: Transport, signal: AbortSignal): Promise<Reply> {
  let request = first;
  let hasLeft = false;
  for (let redirects = 0; ; redirects++) {
    const url = hasLeft
      ? withoutQuery(request.url, transport.query)
      : withQuery(request.url, transport.query);
    const response = await fetchOnce({ ...request, url }, transport, signal);
    const location = REDIRECTS.has(response.status) ? response.headers.get("location") : null;
    if (location === null) return { response, movedTo: redirects > 0 ? request.url : undefined };
    await response.body?.cancel();
    if (redirects === MAX_REDIRECTS) throw new Error(`The API redirected more than ${MAX_REDIRECTS} times.`);

    // A header arrives as Latin-1, and servers write UTF-8 in it.
    const to = URL.parse(location.replace(/[\x80-\xff]/g, escapedByte), url.href);
    if (!to || !isHttp(to)) throw new Error(`The API answered ${response.status} with no http URL to go to.`);
    const next = redirected(request, response.status, to);
    if (to.origin !== url.origin) {
      const hostsVerdict = await untilAborted(() => transport.followRedirect?.(to), signal);
      if (!(hostsVerdict ?? isSafeToFollow(url, next, transport))) {
        throw new Error(
          `The API answered ${response.status}, a redirect to another origin (${to.origin}), which was not ` +
            "followed. Only the host can allow it, with the followRedirect option.",
        );
      }
      hasLeft = true;
      for (const name of Object.keys(next.headers.toJSON())) {
        if (!PUBLIC_HEADERS.includes(name)) next.headers.delete(name);
      }
    }
    request = next;
  }
}

const escapedByte = (byte: string): string => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;

/** A plain download. The host's own `fetch` may sign whatever it is given, so it gets no other origin. */
function isSafeToFollow(from: URL, { method, url }: ApiRequest, { fetch }: Transport): boolean {
  const isDowngrade = from.protocol === "https:" && url.protocol === "http:";
  return !fetch && !isDowngrade && (method === "GET" || method === "HEAD");
}

function redirected(request: ApiRequest, status: number, url: URL): ApiRequest {
  const headers = new Headers(request.headers);
  // After a 301, as for a missing slash, the write is still to be done. A GET would only seem to succeed.
  const becomesGet = status === 303 ? request.method !== "HEAD" : status === 302 && request.method === "POST";
  if (!becomesGet) return { ...request, url, headers };
  headers.delete("content-type");
  return { method: "GET", url, headers, body: undefined };
}

function withQuery(url: URL, query: URLSearchParams): URL {
  const missing = [...query].filter(([name]) => !url.searchParams.has(name));
  const sent = new URL(url);
  for (const pair of missing) sent.search += (sent.search && "&") + pair.map(percentEncode).join("=");
  return sent;
}

/**
 * A redirect often repeats the query that it was given, and a key also inside an address to come back to. The rest
 * is left alone, as it may be signed.
 */
function withoutQuery(url: URL, query: URLSearchParams): URL {
  const keys = [...query]
    .filter(([name]) => !SETTING.test(name))
    .map((pair) => new RegExp(`(?<!\\w)${RegExp.escape(spaced(pair.join("=")))}(?!\\w)`));
  const isOwn = (pair: string): boolean => {
    const once = percentDecode(pair);
    const twice = percentDecode(once);
    const readings = spaced(`${once} ${twice} ${percentDecode(twice)}`);
    return (
      [...new URLSearchParams(pair)].some(([name, value]) => query.has(name, value)) ||
      keys.some((key) => key.test(readings))
    );
  };
  const pairs = url.search.slice(1).split("&");
  const sent = new URL(url);
  sent.search = pairs.filter((pair) => !isOwn(pair)).join("&");
  return sent;
}

const spaced = (text: string): string => text.replaceAll("+", " ");

async function fetchOnce(request: ApiRequest, transport: Transport, signal: AbortSignal): Promise<Response> {
  const { method, url, headers, body } = request;
  signal.throwIfAborted();
  try {
    const init = { method, headers, signal, redirect: "manual", ...(body && { body: body.bytes }) } as const;
    return await (transport.fetch ?? fetch)(url.href, init);
  } catch (error) {
    signal.throwIfAborted();
    // Network errors quote the URL, whose query may hold a key.
    const message = String(error instanceof Error ? error.message : error).replaceAll(url.search, "");
    throw new Error(`The request to ${url.origin} failed: ${message}`, { cause: error });
  }
}
