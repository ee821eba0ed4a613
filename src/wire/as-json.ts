import { apply, getPrototypeOf } from "./builtins";
import type { Substitute } from "./encoder";
import { readsPrivateField } from "./hidden-state";

/** Reading a class's source is slow, and a list's instances tend to share one. */
let lastClass: unknown;
let lastHadPrivateMembers = false;

function hasPrivateMembers({ constructor: ownClass }: object): boolean {
  if (ownClass === lastClass) return lastHadPrivateMembers;
  let type: unknown = ownClass;
  while (typeof type === "function" && !readsPrivateField(type)) type = getPrototypeOf(type);
  lastClass = ownClass;
  lastHadPrivateMembers = typeof type === "function";
  return lastHadPrivateMembers;
}

/** Lets an instance whose fields are not all of its data, above all a URL, cross as what its `toJSON` gives. */
export const asJson: Substitute = (value, uncopyable) => {
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON !== "function" || !(uncopyable || hasPrivateMembers(value as object))) return undefined;
  const instead: unknown = apply(toJSON as () => unknown, value, []);
  // One that gives the instance, or another like it, would be asked again for ever.
  return instead && getPrototypeOf(instead) === getPrototypeOf(value) ? undefined : { instead };
};
