import type { Builtins } from "./builtins";
import type { Walk } from "./encoder";

/**
 * The node for a Date, Map, Set, RegExp, Error, buffer, view or boxed primitive; else undefined.
 *
 * The guest runs this function from its source text, so it refers to nothing outside itself.
 */
export function encodeBuiltin(
  builtins: Builtins,
  value: object,
  walk: Walk,
  depth: number,
): string | undefined {
  const { apply, stringify, types } = builtins;
  const is = (type: { prototype: unknown }): boolean =>
    apply(builtins.isPrototypeOf, type.prototype, [value]);

  function bytesNode(buffer: ArrayBuffer, offset: number, size: number): string {
    if (!walk.spend((size * 4) / 3)) return "";
    const bytes = new (builtins.views.Uint8Array as Uint8ArrayConstructor)(buffer, offset, size);
    return `["ArrayBuffer","${apply(builtins.toBase64, bytes, [])}"]`;
  }

  function viewNode(): string {
    const name: string | undefined = apply(builtins.typedArrayName, value, []);
    const getters = name ? builtins.typedArrayGetters : builtins.dataViewGetters;
    const buffer: ArrayBuffer = apply(getters.buffer, value, []);
    const size: number = apply(getters.size, value, []);
    const ownsBuffer =
      apply(builtins.isPrototypeOf, types.ArrayBuffer.prototype, [buffer]) &&
      apply(builtins.bufferSize, buffer, []) === size;
    // The rest of a larger buffer stays behind: a pooled Buffer's holds other data of the host's.
    const bytes = ownsBuffer
      ? walk.child(buffer, "buffer", depth)
      : bytesNode(buffer, apply(getters.offset, value, []), size);
    return `["view","${name ?? "DataView"}",${bytes}]`;
  }

  function errorNode(error: Error & Record<string, unknown>): string {
    const field = (key: string, enumerable: boolean): string =>
      `,${stringify(key)},${enumerable},${walk.child(error[key], key, depth)}`;
    const head = `"Error",${walk.child(`${error.name}`, "name", depth)},${walk.child(`${error.message}`, "message", depth)}`;
    const names = builtins.ownNames(error);
    let fields = "";
    for (let i = 0; i < names.length; i++) {
      const key = names[i] as string;
      if (key === "stack" || key === "sourceURL" || key === "message") continue;
      const enumerable = builtins.getOwnPropertyDescriptor(error, key)?.enumerable === true;
      if (enumerable || key === "cause" || key === "errors") fields += field(key, enumerable);
    }
    return `[${head}${fields}]`;
  }

  function collectionNode(tag: "Map" | "Set"): string {
    let items = "";
    let index = 0;
    apply(tag === "Map" ? builtins.mapEach : builtins.setEach, value, [
      (member: unknown, key: unknown): void => {
        if (!walk.spend(1)) return;
        if (tag === "Map") items += `,${walk.child(key, `keys()[${index}]`, depth)}`;
        const named = tag === "Map" && typeof key === "string";
        items += `,${walk.child(member, named ? `get(${stringify(key)})` : `values()[${index}]`, depth)}`;
        index++;
      },
    ]);
    return `["${tag}"${items}]`;
  }

  const boxNode = (unbox: () => unknown): string =>
    `["box",${walk.child(apply(unbox, value, []), "valueOf()", depth)}]`;

  if (is(types.Date)) return `["Date",${stringify(apply(builtins.getTime, value, []))}]`;
  if (builtins.isView(value)) return viewNode();
  if (is(types.Map)) return collectionNode("Map");
  if (is(types.Set)) return collectionNode("Set");
  if (is(types.Error)) return errorNode(value as Error & Record<string, unknown>);
  if (is(types.ArrayBuffer)) return bytesNode(value as ArrayBuffer, 0, apply(builtins.bufferSize, value, []));
  if (is(types.RegExp)) {
    const source: string = apply(builtins.regExpSource, value, []);
    return `["RegExp",${walk.child(source, "source", depth)},"${apply(builtins.regExpFlags, value, [])}"]`;
  }
  if (is(types.Number)) return boxNode(builtins.unboxNumber);
  if (is(types.String)) return boxNode(builtins.unboxString);
  if (is(types.Boolean)) return boxNode(builtins.unboxBoolean);
  return is(types.BigInt) ? boxNode(builtins.unboxBigInt) : undefined;
}
