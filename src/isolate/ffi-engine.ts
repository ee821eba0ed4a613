import { JavaScriptCore } from "../../ffi/jsc";
import { asyncFunctionSource, type Engine, type EngineSetup } from "./engine";

export function createFfiEngine(library: string, { boot, outlet, memoryBytes }: EngineSetup): Engine {
  const settings = {
    // The cage is mapped ahead of time, so typed arrays inside it would bypass the memory limit.
    GIGACAGE_ENABLED: 0,
    // Makes the collector work harder as the heap nears the limit.
    JSC_forceRAMSize: memoryBytes,
    JSC_useWasm: 0,
    // Well under Bun's own limit, so that the outlet has room even when the guest has none.
    JSC_maxPerThreadStackUsage: 2 * 2 ** 20,
    JSC_numberOfGCMarkers: 1,
    JSC_useConcurrentGC: 0,
  };
  const engine = new JavaScriptCore(library, settings, outlet);
  return {
    backend: "ffi",
    createContext() {
      const context = engine.createContext(boot);
      return {
        send(op, id, text) {
          if (!context.send(op, id, text)) throw new Error("The guest's runtime failed");
        },
        sendFunction: (op, body, file) => context.sendFunction(op, 0, asyncFunctionSource(body), file),
        get syntaxError() {
          return context.syntaxError;
        },
        get ranOutOfMemory() {
          return engine.allocationFailed;
        },
        [Symbol.dispose]: () => context[Symbol.dispose](),
      };
    },
    recycle: () => engine.replaceVm(),
  };
}
