import { isStandardSchema, standardFault, toJsonSchema } from "../tools/standard-schema";
import { isObject } from "../tools/values";
import type { DeferredToolSearchResult, Named, SearchableTool } from "./types";

const jsonSchemas = new WeakMap<object, object>();

/** What the model and the index read of a tool. A zod schema is read as its JSON Schema. */
export function documentOf(tool: Named<SearchableTool>): DeferredToolSearchResult {
  const result = resultOf(tool);
  const { parameters } = result;
  if (!isObject(parameters) || !isStandardSchema(parameters)) return result;
  const fault = standardFault(parameters);
  if (fault) throw new TypeError(`${tool.name}: parameters ${fault}.`);
  result.parameters = jsonSchemas.getOrInsertComputed(parameters, () => toJsonSchema(parameters, "input"));
  return result;
}

/** Only the fields that a model may see. */
export function resultOf<T extends SearchableTool>(
  tool: Named<T>,
): DeferredToolSearchResult<T["parameters"]> {
  return { name: tool.name, description: tool.description ?? "", parameters: tool.parameters };
}
