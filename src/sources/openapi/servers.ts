import type { Fields } from "../../tools/values";
import { fieldsOf, listOf, textOf } from "./document";
import { UnsupportedError } from "./errors";
import type { Operation } from "./operations";
import { PATH_VARIABLE } from "./parameters";
import type { OpenApiOptions } from "./types";

/** The document names no server that can be used. The host can mend that, so it is told at once. */
export class NoServerError extends UnsupportedError {}

export function checkedBaseUrl(baseUrl: string | URL): URL {
  const url = URL.parse(String(baseUrl));
  if (!url || !isHttp(url)) {
    throw new TypeError(
      'baseUrl must be an absolute http or https URL, such as "https://api.example.com/v1".',
    );
  }
  if (url.username || url.password) {
    throw new TypeError(
      "baseUrl must not hold a user name or password. Put them in an Authorization header.",
    );
  }
  return url;
}

/** The first server of the operation, else of its path, else of the document. */
function firstServer({ fields, item }: Operation, document: Fields): Fields {
  return fieldsOf([fields, item, document].flatMap(({ servers }) => listOf(servers))[0]);
}

/** A misspelt name would leave the default in force, which is often production. */
export function checkVariables(operations: Operation[], document: Fields, given: Fields): void {
  const urls = new Set(operations.map((operation) => textOf(firstServer(operation, document).url)));
  const stray = Object.keys(given).find((name) => ![...urls].some((url) => url.includes(`{${name}}`)));
  if (stray !== undefined) {
    throw new TypeError(`serverVariables.${stray} is in no server's URL: ${[...urls].join(", ")}`);
  }
}

export function serverOf(operation: Operation, document: Fields, options: OpenApiOptions): URL {
  const server = firstServer(operation, document);
  const text = (textOf(server.url) || "/").replace(PATH_VARIABLE, (_match, name: string) => {
    const variable = fieldsOf(fieldsOf(server.variables)[name]);
    const given = options.serverVariables?.[name];
    const allowed = listOf(variable.enum).map(String);
    if (given !== undefined && allowed.length > 0 && !allowed.includes(String(given))) {
      throw new TypeError(`serverVariables.${name} must be one of: ${allowed.join(", ")}. Or pass baseUrl.`);
    }
    const value = given ?? variable.default;
    if (value !== undefined) return String(value);
    throw new NoServerError(`The server variable ${name} has no default. Pass serverVariables or baseUrl.`);
  });
  const url = URL.parse(text, options.documentUrl?.toString());
  if (url && isHttp(url)) return url;
  const fault = server.url
    ? `gives ${text} as its server, which is not an absolute http URL`
    : "names no server";
  throw new NoServerError(`The OpenAPI document ${fault}. Pass baseUrl.`);
}

export function isHttp({ protocol }: URL): boolean {
  return protocol === "http:" || protocol === "https:";
}
