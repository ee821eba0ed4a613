import { apply } from "./builtins";
import type { Substitute } from "./encoder";
import { readsPrivateField } from "./hidden-state";

/** Lets an instance whose fields are not all of its data, above all a URL, cross as what its `toJSON` gives. */
export const asJson: Substitute = (value, uncopyable) => {
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON !== "function") return undefined;
  const hidesData =
    uncopyable || readsPrivateField(toJSON) || readsPrivateField((value as object).constructor);
  return hidesData ? { instead: apply(toJSON as () => unknown, value, []) } : undefined;
};
