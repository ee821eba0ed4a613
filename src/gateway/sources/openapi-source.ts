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
  const text = documentUrl
    ? await download(documentUrl, isOnApiOrigin ? headers : undefined, context.signal)
    : await readText(resolvePath(context.workspace, location));
  // Disabling goes by name, which only the first operation with a repeated id has.
  const include = ({ name, operationId }: OperationInfo) =>
    name === operationId || !disabledTools.includes(operationId);
  const tools = openApiTools(text, { baseUrl, documentUrl, headers, needsApproval, include });
  const unsupported = unsupportedOperations(tools);
  for (const { method, path, reason } of unsupported) context.log(`${method} ${path} is left out. ${reason}`);
  if (unsupported.length + Object.keys(tools).length === 0) throw new Error(NO_OPERATIONS);
  return tools;
}

async function download(url: URL, headers: Record<string, string> | undefined, signal: AbortSignal) {
  const request = { method: "GET", url, headers: new Headers(headers), body: undefined };
  const response = await send(request, { query: new URLSearchParams(), followRedirect: () => true }, signal);
  if (!response.ok) throw new Error(`${url.origin} answered with HTTP ${response.status} for the document.`);
  const { bytes, isWhole } = await readAtMost(response, MAX_DOCUMENT_MB * 2 ** 20);
  if (!isWhole) throw new Error(`The document at ${url.origin} is over the limit of ${MAX_DOCUMENT_MB} MB.`);
  // Servers put their default charset on a file that they have not read.
  return decodeBody(bytes, isUtf8(bytes) ? "" : (response.headers.get("content-type") ?? ""));
}
