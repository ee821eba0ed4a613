import type { ParseError } from "jsonc-parser";

/** Bun's parsers are the fast ones, but do not say where a fault is. So a slower one reads a refused text again. */
export function lineOfFault(text: string, format: "JSON" | "YAML"): number | undefined {
  const unmarked = text.replace(/^\ufeff/, "");
  return format === "JSON" ? jsonFaultLine(unmarked) : yamlFaultLine(unmarked);
}

function jsonFaultLine(text: string): number | undefined {
  const errors: ParseError[] = [];
  (require("jsonc-parser") as typeof import("jsonc-parser")).parse(text, errors, {
    allowTrailingComma: true,
  });
  return errors[0] && text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
}

function yamlFaultLine(text: string): number | undefined {
  const { loadAll, YAMLException } = require("js-yaml") as typeof import("js-yaml");
  try {
    // Bun lets a repeated key pass, so that is not the fault.
    loadAll(text, { json: true });
    return undefined;
  } catch (error) {
    return error instanceof YAMLException && error.mark ? error.mark.line + 1 : undefined;
  }
}
