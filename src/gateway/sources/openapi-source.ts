import { isUtf8 } from "node:buffer";
import { fileURLToPath } from "node:url";
import { type OperationInfo, openApiTools, unsupportedOperations } from "../../sources/openapi";
import { decodeBody, readAtMost } from "../../sources/openapi/reply";
import { send } from "../../sources/openapi/send";
import type { SchemaTool } from "../../tools/types";
import type { Entry } from "../config/schema";
import { readText } from "../read-text";
import { httpUrl, resolvePath, type SourceContext, textValues } from "./source";

const MAX_DOCUMENT_MB = 128;
const NO_OPERATIONS =
  "its document has no operations. They go under a top-level `paths`, in the same file, indented with plain spaces.";

export async function openApiSource(
  entry: Entry,
  context: SourceContext,
): Promise<Record<string, SchemaTool>> {
  const { openapi = "", baseUrl, needsApproval, disabledTools = [] } = entry;
  const headers = textValues(entry.headers);
  const location = openapi.startsWith("file:") ? fileURLToPath(openapi) : openapi;
  const documentUrl = URL.canParse(location) ? httpUrl(location, "openapi") : undefined;
  // The headers are the API's credentials, and its document is often kept elsewhere.
  const isOnApiOrigin = baseUrl !== undefined && httpUrl(baseUrl, "baseUrl").origin === documentUrl?.origin;
  const { text, movedTo } = documentUrl
    ? await download(documentUrl, headers, isOnApiOrigin, context.signal)
    : { text: await readText(resolvePath(context.workspace, location)), movedTo: undefined };
  // Disabling goes by name, which only the first operation with a repeated id has.
  const include = ({ name, operationId }: OperationInfo) =>
    name === operationId || !disabledTools.includes(operationId);
  const tools = openApiTools(text, {
    baseUrl,
    documentUrl: homeOf(documentUrl, movedTo),
    headers,
    needsApproval,
    include,
  });
  const unsupported = unsupportedOperations(tools);
  for (const { method, path, reason } of unsupported) context.log(`${method} ${path} is left out. ${reason}`);
  if (unsupported.length + Object.keys(tools).length === 0) throw new Error(NO_OPERATIONS);
  return tools;
}

/** What relative servers start from. Another host, such as a file store, must not get the API's credentials. */
function homeOf(url: URL | undefined, movedTo: URL | undefined): URL | undefined {
  if (!url || movedTo?.hostname !== url.hostname) return url;
  return movedTo.origin === url.origin || (url.protocol === "http:" && movedTo.protocol === "https:")
    ? movedTo
    : url;
}

async function download(
  url: URL,
  headers: Record<string, string> | undefined,
  sendsHeaders: boolean,
  signal: AbortSignal,
) {
  const request = {
    method: "GET",
    url,
    headers: new Headers(sendsHeaders ? headers : undefined),
    body: undefined,
  };
  const { response, movedTo } = await send(
    request,
    { query: new URLSearchParams(), followRedirect: () => true },
    signal,
  );
  if (!response.ok) {
    const lacksHeaders =
      [401, 403].includes(response.status) && !sendsHeaders && Object.keys(headers ?? {}).length > 0;
    const advice = lacksHeaders
      ? " It is sent `headers` only if `baseUrl` is set, and has the same origin."
      : "";
    throw new Error(`${url.origin} answered with HTTP ${response.status} for the document.${advice}`);
  }
  const { bytes, isWhole } = await readAtMost(response, MAX_DOCUMENT_MB * 2 ** 20);
  if (!isWhole) throw new Error(`The document at ${url.origin} is over the limit of ${MAX_DOCUMENT_MB} MB.`);
  // Servers put their default charset on a file that they have not read.
  return {
    text: decodeBody(bytes, isUtf8(bytes) ? "" : (response.headers.get("content-type") ?? "")),
    movedTo,
  };
}
