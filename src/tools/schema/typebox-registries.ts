import { FormatRegistry, Kind, TypeRegistry } from "@sinclair/typebox";
import type { RawSchema, Refinement } from "./node";

/** The checks that the user has registered with TypeBox 0.34 for a schema's format or kind. */
export function registeredChecksOf(raw: RawSchema): Refinement[] {
  const checks: Refinement[] = [];
  const isFormatted = FormatRegistry.Get(String(raw.format));
  if (isFormatted) {
    checks.push({
      check: (value) => typeof value !== "string" || isFormatted(value),
      error: () => `expected the format ${raw.format}`,
    });
  }
  const kind = String(Reflect.get(raw, Kind));
  const isOfKind = TypeRegistry.Get(kind);
  if (isOfKind) checks.push({ check: (value) => isOfKind(raw, value), error: () => `expected ${kind}` });
  return checks;
}
