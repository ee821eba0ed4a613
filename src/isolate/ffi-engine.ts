import { JavaScriptCore } from "../../ffi/jsc";
import { engineOptions } from "../wire/engine-options";
import { type Engine, type EngineSetup, functionSource } from "./engine";

export function createFfiEngine(library: string, { boot, outlet, memoryBytes }: EngineSetup): Engine {
  const settings = {
    // The cage is mapped ahead of time, so typed arrays inside it would bypass the memory limit.
    GIGACAGE_ENABLED: 0,
    // The system's allocator. The engine's own holds on to freed memory, so garbage alone would hit the limit.
    Malloc: 1,
    ...engineOptions("JSC_", memoryBytes),
    JSC_useWasm: 0,
    // Well under Bun's own limit, so that the outlet has room even when the guest has none.
    JSC_maxPerThreadStackUsage: 2 * 2 ** 20,
  };
  const engine = new JavaScriptCore(library, settings, boot, outlet);
  return {
    createContext() {
      const context = engine.createContext();
      return {
        send(op, id, text) {
          if (!context.send(op, id, text))
            throw new Error("The guest's runtime failed. It may need a newer JavaScriptCore");
        },
        sendFunction: (op, body, file) => context.sendFunction(op, functionSource(body), file),
        get syntaxError() {
          return context.syntaxError;
        },
        [Symbol.dispose]: () => context[Symbol.dispose](),
      };
    },
    collect: () => engine.collect(),
    recycle: () => engine.replaceVm(),
  };
}
