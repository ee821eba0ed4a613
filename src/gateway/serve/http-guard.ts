import { timingSafeEqual } from "node:crypto";
import { isIPv4 } from "node:net";
import { hostHeaderValidationResponse, originValidationResponse } from "@modelcontextprotocol/server";
import type { ServeHttpOptions } from "./types";

/** Checks the options, and gives a function that answers the requests which must not be served. */
export function httpGuard(
  host: string,
  { token, allowedHosts = [] }: ServeHttpOptions,
): (request: Request) => Response | undefined {
  const loopback = host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new TypeError("The bearer token must be printable ASCII with no spaces, and not empty.");
  }
  if (token === undefined && (!loopback || allowedHosts.length > 0)) {
    const where = loopback ? allowedHosts[0] : host;
    throw new TypeError(
      `Serving on ${where} needs a bearer token: the token option, or BUN_CODEMODE_TOKEN for the command.`,
    );
  }
  const hosts = ["localhost", "127.0.0.1", "[::1]", ...(loopback ? [host] : []), ...allowedHosts];
  // Off loopback the server's names are not known unless given, and the token is what stops DNS rebinding.
  const checksHost = loopback || allowedHosts.length > 0;
  const expected = token && Bun.SHA256.hash(token);

  return (request) => {
    const refusal =
      (checksHost ? hostHeaderValidationResponse(request, hosts) : undefined) ??
      originValidationResponse(request, hosts);
    if (refusal || !expected) return refusal;
    const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
    if (timingSafeEqual(Bun.SHA256.hash(given), expected)) return undefined;
    const headers = { "www-authenticate": "Bearer" };
    return new Response("Send the token as Authorization: Bearer <token>.", { status: 401, headers });
  };
}
