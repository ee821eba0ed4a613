import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { NO_TIMEOUT } from "../../sources/mcp/client";
import type { Entry } from "../config/schema";
import { IDENTITY } from "../identity";
import { launchOf } from "./launch";
import { ProcessTransport } from "./process-transport";
import { httpUrl, type SourceContext, textValues } from "./source";

/** How a server that only speaks the older HTTP+SSE transport answers a POST. */
const SSE_STATUSES = [400, 404, 405];

/** Starts or reaches an entry's MCP server. */
export function connect(entry: Entry, context: SourceContext): Promise<Client> {
  return entry.url === undefined ? connectToProcess(entry, context) : connectToUrl(entry.url, entry, context);
}

async function connectToProcess(entry: Entry, context: SourceContext): Promise<Client> {
  const launch = await launchOf(entry, context);
  const attempt = async (mode: "legacy" | "auto") => {
    context.signal.throwIfAborted();
    const transport = new ProcessTransport(launch);
    try {
      return await handshake(transport, mode, context);
    } catch (error) {
      throw transport.ending ? new Error(`its process ${transport.ending}.`) : error;
    }
  };
  // Some servers exit on any request before `initialize`, so that one is tried first.
  return attempt("legacy").catch((error) => {
    if (error instanceof ProtocolError && error.code === ProtocolErrorCode.UnsupportedProtocolVersion) {
      return attempt("auto");
    }
    throw error;
  });
}

async function connectToUrl(address: string, entry: Entry, context: SourceContext): Promise<Client> {
  const url = httpUrl(address, "url");
  const options = { requestInit: { headers: new Headers(textValues(entry.headers)) } };
  const overSse = () => handshake(new SSEClientTransport(url, options), "legacy", context);
  if (entry.type === "sse") return overSse();
  try {
    return await handshake(new StreamableHTTPClientTransport(url, options), "auto", context);
  } catch (error) {
    if (!(error instanceof SdkHttpError)) throw new Error(`${url.origin}: ${(error as Error).message}`);
    const advice = [401, 403].includes(error.status)
      ? ' Give credentials in "headers"; there is no OAuth sign-in.'
      : "";
    const failure = new Error(`${url.origin} answered with HTTP ${error.status}.${advice}`);
    if (!SSE_STATUSES.includes(error.status)) throw failure;
    return overSse().catch(() => Promise.reject(failure));
  }
}

async function handshake(
  transport: Transport,
  mode: "legacy" | "auto",
  context: SourceContext,
): Promise<Client> {
  const logger = { warn: (...parts: unknown[]) => context.log(parts.join(" ")) };
  const client = new Client(IDENTITY, { versionNegotiation: { mode }, listMaxPages: 10_000, logger });
  context.onClose(() => transport.close());
  await client.connect(transport, { signal: context.signal, timeout: NO_TIMEOUT }).catch((error) => {
    void transport.close();
    throw error;
  });
  return client;
}
