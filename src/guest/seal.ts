/**
 * For a context of Bun's own engine: removes each known way to the outer realm, and whatever could run
 * code after the run has ended.
 *
 * The guest runs this function from its source text, so it refers to nothing outside itself.
 */
export function seal(): void {
  const global = globalThis as Record<string, unknown>;
  global.ShadowRealm = undefined;
  global.WebAssembly = undefined;
  global.SharedArrayBuffer = undefined;
  global.FinalizationRegistry = undefined;
  (Atomics as unknown as Record<string, unknown>).waitAsync = undefined;
  // Its call sites are objects of the outer realm.
  Object.defineProperty(Error, "prepareStackTrace", { get() {}, set() {} });
}
