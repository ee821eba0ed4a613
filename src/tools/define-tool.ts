import type { Static, StaticDecode, TSchema } from "@sinclair/typebox";
import { checkDefinition } from "./check-definition";
import { type Outcome, ToolInputError } from "./input/outcome";
import { parseStandard } from "./input/standard";
import { loadParser, loadPrinter, once } from "./lazy";
import { isStandardSchema, type StandardSchema, toJsonSchema } from "./standard-schema";
import { asksApproval, READS_REPEATS } from "./tool";
import type { ApplyDefaults, ExecuteOptions, NeedsApproval, SchemaTool, ToolCallContext } from "./types";

/** What a handler is given: the schema's type after defaults and transforms. */
export type InputOf<Schema> = Schema extends TSchema
  ? StaticDecode<Schema>
  : Schema extends StandardSchema<infer Output>
    ? Output
    : Record<string, unknown>;

/** What a handler returns. It reaches the program as it is, so a transform's encoded side applies. */
export type OutputOf<Schema> = Schema extends TSchema
  ? Static<Schema>
  : Schema extends StandardSchema<infer Output>
    ? Output
    : unknown;

/** Without `returns`, the handler decides. */
type ResultOf<Returns, Output> = Returns extends object ? OutputOf<Returns> : Output;

/**
 * Comes to `never`. But a handler is typed before `Returns` is known, and this keeps the compiler from
 * widening its `"open"` to `string`, or its tuple to an array, which the schema's type would then refuse.
 */
type KeepingLiterals<Returns> = [Returns] extends [never] ? Literal : never;
type Literal = "" | 0 | 0n | boolean | [] | Literal[] | { [key: string]: Literal };
type Awaitable<Value> = Value | Promise<Value>;

export interface ToolDefinition<Parameters, Returns, Output, Context = unknown> {
  name?: string;
  description: string;
  /** TypeBox, JSON Schema, or a Standard Schema with JSON Schema output. */
  parameters: Parameters;
  /** Shown to the model. Results are not checked against it. */
  returns?: Returns;
  handler(
    input: InputOf<Parameters>,
    call: ToolCallContext<Context>,
  ): Awaitable<ResultOf<Returns, Output> | KeepingLiterals<Returns>>;
  /** `"required"` suits a tool that forwards to a server, where a default sent in an update overwrites data. */
  applyDefaults?: ApplyDefaults;
  deferred?: boolean;
  needsApproval?: NeedsApproval<InputOf<Parameters>, Context>;
  annotations?: Readonly<Record<string, unknown>>;
}

/** Makes a tool whose schema gives its validation, its handler's types and its signature, each at first use. */
export function defineTool<
  Parameters extends object,
  Returns extends object | undefined = undefined,
  Output = unknown,
  Context = unknown,
>(
  definition: ToolDefinition<Parameters, Returns, Output, Context>,
): SchemaTool<InputOf<Parameters>, ResultOf<Returns, Output>>;
export function defineTool(definition: ToolDefinition<object, object, unknown>): SchemaTool {
  checkDefinition(definition);
  const { parameters, returns, applyDefaults, ...fields } = definition;
  const takesNothing =
    "type" in parameters && (parameters.type === "void" || parameters.type === "undefined");
  const inputSchema = once(() =>
    takesNothing ? { type: "object", properties: {} } : toJsonSchema(parameters, "input"),
  );
  const outputSchema = once(() => returns && toJsonSchema(returns, "output"));
  const signature = once(() => loadPrinter().printSignature(tool));
  const parser = once<(args: unknown) => Outcome | Promise<Outcome>>(() =>
    isStandardSchema(parameters)
      ? (args) => parseStandard(parameters, args)
      : loadParser().parserFor(parameters, applyDefaults),
  );
  const inputFrom = (outcome: Outcome, calledAs: string | undefined) => {
    if (outcome.problems) throw new ToolInputError(calledAs, outcome.problems, signature());
    return outcome.input;
  };

  const tool: SchemaTool = {
    ...fields,
    ...(isStandardSchema(parameters) && { [READS_REPEATS]: "schema" }),
    get parameters() {
      return inputSchema();
    },
    get returns() {
      return outputSchema();
    },
    get tsSignature() {
      return signature();
    },
    parse(args = {}, calledAs = fields.name) {
      const outcome = parser()(takesNothing ? undefined : args);
      return outcome instanceof Promise
        ? outcome.then((settled) => inputFrom(settled, calledAs))
        : inputFrom(outcome, calledAs);
    },
    prepare: () => void parser(),
    execute(args, call) {
      // A copy such as `{ ...tool, needsApproval: true }` runs by its own fields.
      return execute(this?.parse === tool.parse ? this : tool, args, call);
    },
  };
  return tool;
}

async function execute(tool: SchemaTool, args: unknown, call: ExecuteOptions = {}): Promise<unknown> {
  const { signal = new AbortController().signal, context, approved } = call;
  const input = await tool.parse(args, tool.name);
  if (approved !== true && (await asksApproval(tool, input, context))) {
    throw new Error(
      `${tool.name ?? "This tool"} needs approval, and was not run. Once the call is approved, pass { approved: true } to execute.`,
    );
  }
  signal.throwIfAborted();
  return tool.handler(input, { signal, context });
}
