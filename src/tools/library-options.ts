import type { JsonSchema } from "./types";

export const TYPES_BEYOND_JSON = new Map([
  ["date", "Date"],
  ["bigint", "bigint"],
]);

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
      // In a result, a step that is ignored may have changed the type.
      return { errorMode: side === "input" ? "ignore" : "throw", overrideSchema: valibotOverride };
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
