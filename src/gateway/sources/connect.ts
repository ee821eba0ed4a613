import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { clip } from "../../display/clip";
import { untilAborted } from "../../run/until-aborted";
import { NO_TIMEOUT } from "../../sources/mcp/client";
import type { ExpandedEntry } from "../config/variables";
import { IDENTITY } from "../identity";
import { launch } from "./launch";
import type { ProcessTransport } from "./process-transport";
import { httpUrl, type SourceContext, textValues } from "./source";

/** How a server that only speaks the older HTTP+SSE transport answers a POST. */
const SSE_STATUSES = [400, 404, 405];
const MAX_HANG_UP_MS = 1000;
const MAX_REASON_CHARS = 300;

export function connectToProcess(
  started: ProcessTransport,
  entry: ExpandedEntry,
  context: SourceContext,
): Promise<Client> {
  const attempt = async (transport: ProcessTransport, mode: "legacy" | "auto") => {
    try {
      return await handshake(transport, mode, context);
    } catch (error) {
      throw transport.ending ? new Error(`its process ${transport.ending}.`) : error;
    }
  };
  // Some servers exit on any request before `initialize`, so that one is tried first.
  return attempt(started, "legacy").catch(async (error) => {
    if (error instanceof ProtocolError && error.code === ProtocolErrorCode.UnsupportedProtocolVersion) {
      return attempt(await launch(entry, context), "auto");
    }
    throw error;
  });
}

export async function connectToUrl(entry: ExpandedEntry, context: SourceContext): Promise<Client> {
  const url = httpUrl(entry.url ?? "", "url");
  const options = { requestInit: { headers: new Headers(textValues(entry.headers)) } };
  const over = (transport: Transport, mode: "legacy" | "auto") => {
    context.signal.throwIfAborted();
    context.onClose(() => hangUp(transport));
    return handshake(transport, mode, context);
  };
  const overHttp = (mode: "legacy" | "auto") => over(new StreamableHTTPClientTransport(url, options), mode);
  const overSse = () => over(new SSEClientTransport(url, options), "legacy");
  if (entry.type === "sse") return overSse();
  try {
    return await overHttp("auto").catch((error) => {
      // An older server may fail on the question of which revisions it has.
      if (error instanceof SdkHttpError && error.status >= 500) return overHttp("legacy");
      throw error;
    });
  } catch (error) {
    if (!(error instanceof SdkHttpError)) throw new Error(`${url.origin}: ${(error as Error).message}`);
    const advice = [401, 403].includes(error.status)
      ? ' Give credentials in "headers"; there is no OAuth sign-in.'
      : "";
    const failure = new Error(
      `${url.origin} answered with HTTP ${error.status}${reasonOf(error, context)}.${advice}`,
    );
    if (!SSE_STATUSES.includes(error.status)) throw failure;
    return overSse().catch(() => Promise.reject(failure));
  }
}

/** A web page would say too much, and nothing of use. */
function reasonOf({ data }: SdkHttpError, { secrets }: SourceContext): string {
  const text = String(data.text ?? "").trim();
  return /^[^<]/.test(text) ? ` (${clip(secrets.hide(text).replace(/\s+/g, " "), MAX_REASON_CHARS)})` : "";
}

/** A server keeps a session, and what it holds, until it is told to end it. */
async function hangUp(transport: Transport): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport) {
    await untilAborted(() => transport.terminateSession(), AbortSignal.timeout(MAX_HANG_UP_MS)).catch(
      () => {},
    );
  }
  await transport.close();
}

async function handshake(
  transport: Transport,
  mode: "legacy" | "auto",
  context: SourceContext,
): Promise<Client> {
  const logger = { warn: (...parts: unknown[]) => context.log(parts.join(" ")) };
  const client = new Client(IDENTITY, { versionNegotiation: { mode }, logger });
  await client.connect(transport, { signal: context.signal, timeout: NO_TIMEOUT }).catch((error) => {
    void transport.close();
    throw error;
  });
  return client;
}
