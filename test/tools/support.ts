import { defineTool } from "../../src";
import { catalogOf } from "../../src/tools/catalog";
import { declareTools } from "../../src/tools/declarations";

/** A tool that returns its input. */
export const toolOf = (parameters, extra = {}) =>
  defineTool({ description: "", parameters, handler: (input) => input, ...extra });

export const object = (properties, extra = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...extra,
});

export const declare = (tools, options?) => declareTools(catalogOf(tools), options);

/** The error for an input, or nothing if it is valid. */
export function refusalOf(tool, input) {
  try {
    tool.parse(input);
    return undefined;
  } catch (error) {
    if (error.name !== "ToolInputError") throw error;
    return error.message;
  }
}

export const isValid = (tool, input) => refusalOf(tool, input) === undefined;

export const occurrences = (text, part) => text.split(part).length - 1;
