import {
  apply,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  includes,
  keys,
  objectPrototype,
  objectToString,
  ownKeys,
  slice,
  sourceOf,
} from "./builtins";

/** An instance is copied by its own fields. If that would give `{}` in place of its data, this says what it is. */
export function hiddenState(instance: object): string | undefined {
  const tag: string = apply(slice, apply(objectToString, instance, []), [8, -1]);
  if (tag === "Promise") return "a Promise (await it first)";
  if (keys(instance).length > 0) return undefined;
  if (tag !== "Object") return `an instance of ${tag}`;
  let hidden = ownKeys(instance).length > 0;
  for (
    let type = getPrototypeOf(instance);
    !hidden && type && type !== objectPrototype;
    type = getPrototypeOf(type)
  )
    hidden = readsState(type);
  return hidden ? "an instance whose fields are all private" : undefined;
}

function readsState(prototype: object): boolean {
  const names = ownKeys(prototype);
  for (let i = 0; i < names.length; i++) {
    const name = names[i] as PropertyKey;
    const { get, value } = getOwnPropertyDescriptor(prototype, name) as PropertyDescriptor;
    if (name === "toJSON" || (get && name !== "__proto__")) return true;
    if (readsPrivateField(value)) return true;
  }
  return false;
}

export function readsPrivateField(code: unknown): boolean {
  return typeof code === "function" && apply(includes, apply(sourceOf, code, []), ["this.#"]);
}
