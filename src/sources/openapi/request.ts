import { stringifyJson } from "../json";
import type { RequestBody } from "./body";
import { type Credentials, cookieNames } from "./credentials";
import { type EncodedBody, encodeBody } from "./encode-body";
import { checkKeys } from "./keys";
import { PATH_VARIABLE, type Parameter, type Place } from "./parameters";
import { inlineText, joinPairs, type Pair, pairsOf, percentEncode } from "./styles";
import type { OperationInput } from "./types";

/** All that it takes to turn one operation's input into a request. */
export interface Endpoint {
  readonly method: string;
  readonly server: URL;
  readonly path: string;
  readonly parameters: readonly Parameter[];
  readonly slashesIn: readonly string[];
  readonly body: RequestBody | undefined;
  readonly accept: string | undefined;
  readonly credentials: Credentials;
}

export interface ApiRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: Headers;
  readonly body: EncodedBody | undefined;
}

export async function requestOf(
  endpoint: Endpoint,
  input: OperationInput,
  context: unknown,
): Promise<ApiRequest & { hostHeaders: Headers }> {
  const values = new Map<Parameter, unknown>();
  for (const parameter of endpoint.parameters) {
    const value = Object.hasOwn(input, parameter.key) ? input[parameter.key] : undefined;
    if (value !== undefined) values.set(parameter, parameter.isJson ? stringifyJson(value) : value);
  }
  const pairs: Record<Place, Pair[][]> = { path: [], query: [], header: [], cookie: [] };
  for (const [each, value] of values) pairs[each.place].push(checkedPairs(endpoint, each, value));
  const url = urlOf(endpoint, values, joinPairs(pairs.query.flat(), "&"));
  const body = endpoint.body && input.body !== undefined ? encodeBody(endpoint.body, input.body) : undefined;
  const hostHeaders = await endpoint.credentials.headers(context);
  const headers = withParameters(new Headers(hostHeaders), values, pairs.cookie.flat());
  if (endpoint.accept && !headers.has("accept")) headers.set("accept", endpoint.accept);
  if (body) headers.set("content-type", body.contentType);
  return { method: endpoint.method, url, headers, body, hostHeaders };
}

function urlOf(
  { server, path, parameters, slashesIn }: Endpoint,
  values: Map<Parameter, unknown>,
  query: string,
): URL {
  const expand = (template: string) =>
    template.replace(PATH_VARIABLE, (_match, name: string) => {
      const parameter = parameters.find((each) => each.place === "path" && each.name === name) as Parameter;
      return inlineText(
        parameter,
        values.get(parameter),
        slashesIn.includes(name) ? encodeSegments : percentEncode,
      );
    });
  const [route, fixedQuery] = splitPath(path);
  const segments = route.split(/\/(?![^{}]*\})/).map((template) => {
    const segment = expand(template);
    // No encoding protects these: URL parsers read %2E%2E as `..` too.
    if (segment === template || !segment.split("/").some((part) => /^(\.|%2e){0,2}$/i.test(part)))
      return segment;
    throw new TypeError(`${template} cannot be "${segment}": the request would go to another path.`);
  });

  const url = new URL(server.origin + server.pathname.replace(/\/+$/, "") + segments.join("/"));
  url.search = [server.search.slice(1), expand(fixedQuery), query].filter(Boolean).join("&");
  return url;
}

function encodeSegments(text: string): string {
  return text.replace(/^\//, "").split("/").map(percentEncode).join("/");
}

function checkedPairs(
  { server, path, parameters, credentials }: Endpoint,
  parameter: Parameter,
  value: unknown,
): Pair[] {
  const { place, style } = parameter;
  if (style === "simple" || style === "label") return [];
  const pairs = place === "cookie" ? cookiePairs(parameter, value) : pairsOf(parameter, value);
  const fixed = place === "query" ? [server.searchParams, new URLSearchParams(splitPath(path)[1])] : [];
  const names = pairs.map(([name]) => decodeURIComponent(name));
  checkKeys(parameter, names, {
    noun: "parameter",
    keyOf: (name) => parameters.find((each) => each.place === place && each.name === name)?.key,
    isSetByHost: (name) => credentials.owns({ place, name }) || fixed.some((query) => query.has(name)),
  });
  return pairs;
}

/** Some documents tell operations on one path apart by a fixed query or a fragment. */
function splitPath(path: string): [route: string, fixedQuery: string] {
  const [route = "", fixedQuery = ""] = path.replace(/#.*/s, "").split("?");
  return [route, fixedQuery];
}

/** Adds to the host's headers and cookies, and never replaces one. */
function withParameters(headers: Headers, values: Map<Parameter, unknown>, cookies: Pair[]): Headers {
  for (const [parameter, value] of values) {
    if (parameter.place !== "header" || value === null || headers.has(parameter.name)) continue;
    const text = inlineText(parameter, value, String);
    if (/[^\t\x20-\x7e\xa0-\xff]/.test(text)) {
      throw new TypeError(`${parameter.key} is sent as a header, so it must be one line of Latin-1 text.`);
    }
    headers.set(parameter.name, text);
  }
  if (cookies.length > 0) {
    const hostCookies = cookieNames(headers);
    const added = cookies.filter(([name]) => !hostCookies.includes(decodeURIComponent(name)));
    headers.set("cookie", [headers.get("cookie"), joinPairs(added, "; ")].filter(Boolean).join("; "));
  }
  return headers;
}

/** A cookie that is described as text, and not by a schema, goes as it is. */
function cookiePairs(parameter: Parameter, value: unknown): Pair[] {
  const { key, name, fields, isJson } = parameter;
  if (!fields.content || isJson || typeof value !== "string") return pairsOf(parameter, value);
  if (/[^\x21-\x7e]|[;,\\]/.test(value)) {
    throw new TypeError(`${key} is sent as a cookie, so it must be ASCII with no space, ";", "," or "\\".`);
  }
  return [[percentEncode(name), value]];
}
