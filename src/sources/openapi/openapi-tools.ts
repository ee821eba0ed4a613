import { ANY, checkOptions, FUNCTION, type Rule, type Rules } from "../../tools/options";
import type { SchemaTool } from "../../tools/types";
import { isRecord } from "../../tools/values";
import { approvalsFor } from "../approval-rule";
import { Credentials } from "./credentials";
import { checkedDocument, parseOpenApi } from "./document";
import { UnsupportedError } from "./errors";
import { type Api, toolOf } from "./operation-tool";
import { type Operation, operationsOf } from "./operations";
import { withPlainPath } from "./parameters";
import { References } from "./references";
import { SchemaConverter } from "./schemas";
import { checkedBaseUrl, checkVariables, NoServerError, serverOf } from "./servers";
import type { OpenApiOptions, UnsupportedOperation } from "./types";

/** In base64 this still fits in one value of a run. */
const DEFAULT_MAX_BODY_BYTES = 10 * 2 ** 20;
const RECORD: Rule = ["a plain object of strings", isRecord];
const RULES: Rules<OpenApiOptions> = {
  baseUrl: ANY,
  documentUrl: ["an absolute URL", (value) => URL.canParse(String(value))],
  serverVariables: RECORD,
  headers: ["an object or a function", (value) => Object(value) === value],
  query: RECORD,
  fetch: FUNCTION,
  followRedirect: FUNCTION,
  maxBodyBytes: ["a whole number, 1 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 1],
  slashesIn: ["an array of parameter names", Array.isArray],
  include: FUNCTION,
  needsApproval: ANY,
};
const unsupportedIn = new WeakMap<object, UnsupportedOperation[]>();

/** A namespace with one tool for each operation of an OpenAPI 3.0 or 3.1 document, parsed or as text. */
export function openApiTools(spec: unknown, options: OpenApiOptions = {}): Record<string, SchemaTool> {
  checkOptions("openApiTools", options, RULES);
  const document = typeof spec === "string" ? parseOpenApi(spec) : checkedDocument(spec);
  const { maxBodyBytes = DEFAULT_MAX_BODY_BYTES, include = () => true, fetch, followRedirect } = options;
  const baseUrl = options.baseUrl === undefined ? undefined : checkedBaseUrl(options.baseUrl);
  const references = new References(document);
  const credentials = new Credentials(options, baseUrl, document, references);
  const api: Api = {
    references,
    credentials,
    maxBodyBytes,
    slashesIn: options.slashesIn ?? [],
    transport: { fetch, followRedirect, query: credentials.query },
    requestSchemas: new SchemaConverter(references, "request"),
    replySchemas: new SchemaConverter(references, "reply"),
  };

  const operations = operationsOf(document, references);
  if (!baseUrl && options.serverVariables) checkVariables(operations, document, options.serverVariables);
  const needsApproval = approvalsFor(operations, withNamesakes(options.needsApproval, operations));
  const tools: [string, SchemaTool][] = [];
  const unsupported: UnsupportedOperation[] = [];
  let noServer: NoServerError | undefined;
  for (const operation of operations.filter((each) => verdictOf(include(each)))) {
    const { name, method, path, fault } = operation;
    try {
      if (fault) throw new UnsupportedError(fault);
      const server = baseUrl ?? serverOf(operation, document, options);
      tools.push([name, toolOf(withPlainPath(operation, references), server, api, needsApproval(operation))]);
    } catch (error) {
      if (!(error instanceof UnsupportedError)) throw error;
      if (error instanceof NoServerError) noServer ??= error;
      unsupported.push({ name, method, path, reason: error.message });
    }
  }
  if (noServer && tools.length === 0) throw new TypeError(noServer.message);
  const namespace = Object.fromEntries(tools);
  unsupportedIn.set(namespace, unsupported);
  return namespace;
}

/** A promise would count as yes, and let in what was to be kept out. */
function verdictOf(included: unknown): unknown {
  if (included instanceof Promise)
    throw new TypeError("openApiTools: include must answer at once, and cannot be async.");
  return included;
}

/** Naming a repeated `operationId` marks every operation that has it. */
function withNamesakes(rule: OpenApiOptions["needsApproval"], operations: Operation[]): typeof rule {
  if (!Array.isArray(rule)) return rule;
  return [
    ...rule,
    ...operations.filter(({ operationId }) => rule.includes(operationId)).map(({ name }) => name),
  ];
}

/** The operations that `openApiTools` left out of this namespace, each with its reason. */
export function unsupportedOperations(namespace: object): UnsupportedOperation[] {
  const unsupported = unsupportedIn.get(namespace);
  if (!unsupported)
    throw new TypeError("unsupportedOperations needs the very object that openApiTools returned.");
  return [...unsupported];
}
