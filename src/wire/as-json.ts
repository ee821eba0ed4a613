import { apply } from "./builtins";
import type { Substitute } from "./encoder";

/** Lets an instance with no fields to copy, above all a URL, cross as what its `toJSON` gives. */
export const asJson: Substitute = (value, uncopyable) => {
  const toJSON = uncopyable && (value as { toJSON?: unknown }).toJSON;
  return typeof toJSON === "function" ? { instead: apply(toJSON as () => unknown, value, []) } : undefined;
};
