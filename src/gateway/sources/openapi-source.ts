import { fileURLToPath } from "node:url";
import { openApiTools, unsupportedOperations } from "../../sources/openapi";
import { readAtMost } from "../../sources/openapi/reply";
import { send } from "../../sources/openapi/send";
import type { SchemaTool } from "../../tools/types";
import type { Entry } from "../config/schema";
import { readText } from "../read-text";
import { httpUrl, resolvePath, type SourceContext, textValues } from "./source";

const MAX_DOCUMENT_MB = 128;

export async function openApiSource(
  entry: Entry,
  context: SourceContext,
): Promise<Record<string, SchemaTool>> {
  const { openapi = "", baseUrl, needsApproval } = entry;
  const headers = textValues(entry.headers);
  const location = openapi.startsWith("file:") ? fileURLToPath(openapi) : openapi;
  const documentUrl = URL.canParse(location) ? httpUrl(location, "openapi") : undefined;
  // The headers are the API's credentials, and its document is often kept elsewhere.
  const isOnApiOrigin = baseUrl !== undefined && httpUrl(baseUrl, "baseUrl").origin === documentUrl?.origin;
  const text = documentUrl
    ? await download(documentUrl, isOnApiOrigin ? headers : undefined, context.signal)
    : await readText(resolvePath(context.workspace, location));
  const tools = openApiTools(text, { baseUrl, documentUrl, headers, needsApproval });
  for (const { method, path, reason } of unsupportedOperations(tools)) {
    context.log(`${method} ${path} is left out. ${reason}`);
  }
  return tools;
}

async function download(url: URL, headers: Record<string, string> | undefined, signal: AbortSignal) {
  const request = { method: "GET", url, headers: new Headers(headers), body: undefined };
  const response = await send(request, { query: new URLSearchParams(), followRedirect: () => true }, signal);
  if (!response.ok) throw new Error(`${url.origin} answered with HTTP ${response.status} for the document.`);
  const { bytes, isWhole } = await readAtMost(response, MAX_DOCUMENT_MB * 2 ** 20);
  if (!isWhole) throw new Error(`The document at ${url.origin} is over the limit of ${MAX_DOCUMENT_MB} MB.`);
  return new TextDecoder().decode(bytes);
}
