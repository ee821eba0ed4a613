import type { JsonSchema } from "./types";

export const TYPES_BEYOND_JSON = new Map([
  ["date", "Date"],
  ["bigint", "bigint"],
]);

/** Valibot's transformations after which a value has the type that it had. */
const KEEPS_TYPE = /^(?:trim|to_\w+_case$|normalize|brand|flavor|readonly)/;

interface ValibotPart {
  valibotSchema: { type: string; default?: unknown };
  jsonSchema: JsonSchema;
}

/** Left to themselves, these converters lose a type that JSON lacks, or refuse the whole schema for one such part. */
export function libraryOptionsFor(vendor: string, side: "input" | "output"): Record<string, unknown> {
  switch (vendor) {
    case "arktype":
      return {
        fallback: {
          date: () => ({ type: "Date" }),
          domain: ({ domain }: { domain: string }) => ({ type: domain }),
          default: ({ base }: { base: JsonSchema }) => base,
        },
      };
    case "valibot":
      return {
        errorMode: "ignore",
        overrideSchema: valibotOverride,
        overrideAction: ({
          valibotAction: { kind, type },
        }: {
          valibotAction: { kind: string; type: string };
        }) => (side === "output" && kind === "transformation" && !KEEPS_TYPE.test(type) ? {} : undefined),
      };
    default:
      return {};
  }
}

function valibotOverride({ valibotSchema, jsonSchema }: ValibotPart): JsonSchema | undefined {
  // Such a default may differ at each call.
  if (typeof valibotSchema.default === "function") return { ...jsonSchema, default: undefined };
  const type = TYPES_BEYOND_JSON.get(valibotSchema.type);
  return type ? { ...jsonSchema, type } : undefined;
}
