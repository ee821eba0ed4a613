import { asSchema, type FlexibleSchema, type Tool, type ToolSet } from "ai";
import { type ApprovalRule, approvalsFor } from "../../sources/approval-rule";
import { errorOf } from "../../sources/mcp/result";
import { defineTool } from "../../tools/define-tool";
import { image, ToolImage } from "../../tools/image";
import { ANY, checkOptions } from "../../tools/options";
import { isStandardSchema, type StandardSchema, toJsonSchema } from "../../tools/standard-schema";
import type { NeedsApproval, SchemaTool } from "../../tools/types";
import { isObject, isRecord } from "../../tools/values";
import { asSerialized } from "./as-serialized";
import { conversation } from "./conversation";

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;
type OutputPart = Extract<ModelOutput, { type: "content" }>["value"][number];

export interface FromAiToolsOptions {
  /** Adds to each tool's own `needsApproval`. The SDK's `toolApproval` never sees a program's calls. */
  needsApproval?: Exclude<ApprovalRule<{ name: string }>, "destructive"> | undefined;
  /** For descriptions that are functions. They are read once. */
  descriptionContext?: unknown;
}

/** A namespace of AI SDK tools, for programs to call or for a search to find. */
export async function fromAiTools(
  tools: ToolSet,
  options: FromAiToolsOptions = {},
): Promise<Record<string, SchemaTool>> {
  if (!isRecord(tools))
    throw new TypeError("fromAiTools needs a record of AI SDK tools, and not a promise of one.");
  checkOptions("fromAiTools", options, { needsApproval: ANY, descriptionContext: ANY });
  const ruleFor = approvalsFor(
    Object.keys(tools).map((name) => ({ name })),
    options.needsApproval,
  );
  const entries: [string, SchemaTool][] = [];
  for (const [name, tool] of Object.entries(tools) as [string, Tool][]) {
    entries.push([name, await convert(name, tool, ruleFor({ name }), options.descriptionContext)]);
  }
  return Object.fromEntries(entries);
}

async function convert(name: string, tool: Tool, rule: NeedsApproval, context: unknown): Promise<SchemaTool> {
  if (typeof tool?.execute !== "function") {
    throw new TypeError(
      `AI SDK tool ${JSON.stringify(name)} has no execute, so it cannot run here. Leave it out.`,
    );
  }
  const { description = "", outputSchema, deferLoading } = tool;
  return defineTool({
    name,
    description: typeof description === "function" ? description({ context }) : description,
    parameters: await schemaOf(tool.inputSchema),
    ...(outputSchema && { returns: returnsOf(tool, await schemaOf(outputSchema)) }),
    ...(deferLoading !== undefined && { deferred: deferLoading }),
    needsApproval: approvalOf(tool, rule),
    async handler(input, { signal, context }) {
      const call = await callOptions(tool, context);
      const output = await lastOf(await tool.execute?.(input, { ...call, abortSignal: signal }));
      const shown = await tool.toModelOutput?.({ toolCallId: call.toolCallId, input, output });
      throwIfFailed(output, shown);
      return withImages(shown) ?? asSerialized(output);
    },
  });
}

/** Only a call shows whether `toModelOutput` gives images, so the type allows for what `withImages` returns. */
function returnsOf({ toModelOutput }: Tool, schema: object): object {
  if (!toModelOutput) return schema;
  // The id keeps `#` pointing at the tool's own schema, and one of this form names no type.
  const own = { $id: "T0", ...toJsonSchema(schema, "output") };
  const placeholder = { properties: { type: { const: "image" } }, required: ["type"] };
  return { anyOf: [own, placeholder, { type: "array" }] };
}

function approvalOf(tool: Tool, rule: NeedsApproval): NeedsApproval {
  const own = tool.needsApproval;
  if (!own || rule === true) return rule;
  if (typeof own !== "function") return true;
  return async (input, context) =>
    (rule && (await rule(input, context)) !== false) || own(input, await callOptions(tool, context));
}

async function callOptions({ contextSchema }: Tool, context: unknown) {
  const checked = await (contextSchema && asSchema(contextSchema).validate?.(context));
  if (checked?.success === false)
    throw new TypeError("The run's context does not fit this tool's contextSchema.");
  return {
    toolCallId: crypto.randomUUID(),
    messages: conversation.getStore() ?? [],
    context: checked ? checked.value : context,
  };
}

/** The schema in a form that `defineTool` takes, with its own validation if it has any. */
async function schemaOf(flexible: FlexibleSchema | undefined): Promise<object> {
  if (flexible && isStandardSchema(flexible) && flexible["~standard"].jsonSchema) return flexible;
  const schema = asSchema(flexible);
  const json = { ...(await schema.jsonSchema) };
  const { validate } = schema;
  if (!validate) return json;
  return {
    "~standard": {
      vendor: "ai",
      jsonSchema: { input: () => json, output: () => json },
      async validate(value) {
        const result = await validate(value);
        return result.success ? { value: result.value } : { issues: [{ message: result.error.message }] };
      },
    },
  } satisfies StandardSchema;
}

/** A tool may stream its progress. The last value is its result. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!isObject(output) || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}

/** A tool can report a failure without throwing. The SDK's MCP tools return the server's result as it is. */
function throwIfFailed(output: unknown, shown: ModelOutput | undefined): void {
  if (shown?.type === "error-text") throw new Error(shown.value);
  if (shown?.type === "error-json") throw new Error(JSON.stringify(shown.value));
  if (isRecord(output) && output.isError === true && Array.isArray(output.content)) throw errorOf(output);
}

/** Where a tool shows the model images, its parts stand in for its result, which holds them as base64. */
function withImages(output: ModelOutput | undefined): unknown {
  const parts = output?.type === "content" ? output.value.map(valueOfPart) : [];
  if (!parts.some((part) => part instanceof ToolImage)) return undefined;
  return parts.length === 1 ? parts[0] : parts;
}

function valueOfPart(part: OutputPart): unknown {
  if (part.type === "text") return part.text;
  if (!("data" in part) || !part.mediaType.startsWith("image/")) return part;
  if (typeof part.data === "string") return image(part.data, part.mediaType);
  return part.data.type === "data" ? image(part.data.data, part.mediaType) : part;
}
