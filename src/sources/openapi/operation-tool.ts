import { defineTool } from "../../tools/define-tool";
import { once } from "../../tools/lazy";
import { asImported } from "../../tools/schema/imported";
import { READS_REPEATS } from "../../tools/tool";
import type { JsonSchema, NeedsApproval, SchemaTool, ToolCallContext } from "../../tools/types";
import { type Fields, isFields } from "../../tools/values";
import { plainCopy } from "../plain-copy";
import { checkSendable } from "../sendable";
import { bodyOf, type RequestBody } from "./body";
import type { Credentials } from "./credentials";
import { fieldsOf, isOn, textOf } from "./document";
import { bodyFor } from "./encode-body";
import { expectedReply } from "./expected-reply";
import { inputSchemaOf } from "./input-schema";
import { checkExact, isExactIn, isIntegerAt, standInsFor } from "./integers";
import type { Operation } from "./operations";
import { parametersOf } from "./parameters";
import type { References } from "./references";
import { readReply } from "./reply";
import { type Endpoint, requestOf } from "./request";
import type { SchemaConverter } from "./schemas";
import { send, type Transport } from "./send";
import type { OperationInput } from "./types";

/** What the operations of one document share. */
export interface Api {
  readonly references: References;
  readonly credentials: Credentials;
  readonly transport: Transport;
  readonly maxBodyBytes: number;
  readonly slashesIn: readonly string[];
  readonly requestSchemas: SchemaConverter;
  readonly replySchemas: SchemaConverter;
}

export function toolOf(
  operation: Operation,
  server: URL,
  api: Api,
  needsApproval: NeedsApproval,
): SchemaTool {
  const { name, method, path, annotations } = operation;
  const { references, credentials, maxBodyBytes, slashesIn } = api;
  const body = bodyOf(operation, references);
  const declared = parametersOf(operation, references, body !== undefined);
  const parameters = declared.filter((parameter) => !credentials.owns(parameter));
  const hostKeys = declared.filter((parameter) => credentials.owns(parameter)).map(({ key }) => key);
  const expected = expectedReply(operation, references, api.replySchemas);
  const { accept, schema: returns } = expected;
  const endpoint: Endpoint = { method, server, path, parameters, slashesIn, body, accept, credentials };

  async function handler(input: unknown, { signal, context }: ToolCallContext): Promise<unknown> {
    const request = await requestOf({ ...endpoint, body: typeFor(input) }, input as OperationInput, context);
    if (request.body && request.body.bytes.length > maxBodyBytes) {
      throw new RangeError(`The body is over the limit of ${maxBodyBytes} bytes. Send less at a time.`);
    }
    const reply = await send(request, api.transport, signal);
    const secrets = () => credentials.secretsWith(request.hostHeaders);
    return readReply(reply, endpoint, expected, { maxBytes: maxBodyBytes, signal, secrets });
  }

  const toolWith = (schema: JsonSchema): SchemaTool =>
    defineTool({
      name,
      description: descriptionOf(operation),
      parameters: asImported({ ...schema, $defs: api.requestSchemas.defs }),
      ...(returns && { returns }),
      annotations,
      applyDefaults: "required",
      needsApproval,
      handler,
    });
  const inputSchema = inputSchemaOf(parameters, body && withEitherSchema(body), api.requestSchemas);
  const tool = toolWith(inputSchema);
  // Each operation may reach every definition, so its own are gathered only when they are asked for.
  Object.defineProperties(tool, {
    sharedParameters: { value: tool.parameters },
    parameters: { get: once(() => api.requestSchemas.standalone(inputSchema)) },
  });

  const validateEither = tool.parse;
  const validators = new Map<RequestBody, SchemaTool["parse"]>();
  const validatorFor = (type: RequestBody | undefined): SchemaTool["parse"] =>
    type && body?.forFiles
      ? validators.getOrInsertComputed(
          type,
          () => toolWith(inputSchemaOf(parameters, type, api.requestSchemas)).parse,
        )
      : validateEither;

  function typeFor(input: unknown): RequestBody | undefined {
    const fits = (type: RequestBody): boolean => {
      try {
        validatorFor(type)(plainCopy(input, Number));
        return true;
      } catch {
        return false;
      }
    };
    return body && bodyFor(body, fieldsOf(input).body, fits);
  }

  Object.assign(tool, { [READS_REPEATS]: "all" });
  // Validates a copy and keeps what was given. Defaults are the server's to apply: filled in here,
  // a PATCH of one field would reset all the others.
  tool.parse = (args = {}, calledAs = name) => {
    checkSendable(args, { maxBytes: maxBodyBytes, extraTypes: ["BigInt", "Uint8Array"] });
    const integers = new Set<bigint>();
    const input = plainCopy(args, (integer) => {
      integers.add(integer);
      return integer;
    });
    if (isFields(input)) for (const key of hostKeys) delete input[key];
    const standIns = standInsFor(integers);
    const type = typeFor(input);
    const checked = plainCopy(input, (integer) => standIns.get(integer));
    if (type && mayBeForEither(type, fieldsOf(fieldsOf(input).body))) validateEither(checked, calledAs);
    const filled = validatorFor(type)(checked, calledAs) as Fields;
    const required = parameters
      .filter((parameter) => parameter.required)
      .map(({ key }) => [key, filled[key]]);
    const parsed: Fields = { ...Object.fromEntries(required), ...(input as Fields) };
    for (const parameter of parameters) {
      checkExact(parsed[parameter.key], parameter.key, (at) => isExactIn(parameter, at, references));
    }
    if (type) checkExact(parsed.body, "body", (at) => isIntegerAt(type.schema, at, references));
    return parsed;
  };
  return tool;
}

/** An error shows both types for a body with none of the usual one's fields, or with a file field that it lacks. */
function mayBeForEither({ forFiles }: RequestBody, given: Fields): boolean {
  if (!forFiles) return false;
  const { instead, fileFields } = forFiles;
  return (
    instead.keys().every((key) => !(key in given)) ||
    fileFields.some((key) => key in given && !instead.has(key))
  );
}

/** A signature shows both types that a call may take. */
function withEitherSchema(body: RequestBody): RequestBody {
  const form = body.forFiles?.form;
  if (!form || Bun.deepEquals(form.schema, body.schema)) return body;
  return { ...body, schema: { anyOf: [body.schema, form.schema] } };
}

function descriptionOf({ method, path, fields, item }: Operation): string {
  const summary = textOf(fields.summary);
  const details = textOf(fields.description);
  const own = details.startsWith(summary) ? details : `${summary}\n${details}`.trim();
  const text = own || textOf(item.summary) || textOf(item.description) || `${method} ${path}`;
  return isOn(fields.deprecated) ? `Deprecated. ${text}` : text;
}
