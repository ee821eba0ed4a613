import { constants, createContext, Script } from "node:vm";
import type { Entry } from "../guest/runtime";
import { seal } from "../guest/seal";
import type { Outlet } from "../wire/messages";
import { NO_MODULES } from "../wire/no-modules";
import { type Context, type Engine, type EngineSetup, functionSource } from "./engine";

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;
const STACK_RESERVE = new Array<number>(4096).fill(0);
const ignore = (): void => {};

/** By default `import()` rejects with an error of the outer realm. Text belongs to no realm. */
const REFUSING_IMPORTS = {
  importModuleDynamically(): never {
    throw NO_MODULES;
  },
};

/** Should an object of this realm reach a guest all the same, it does not lead to `Function`. */
function hideFunctionConstructors(): void {
  for (const example of [() => {}, async () => {}, function* () {}, async function* () {}]) {
    Object.defineProperty(Object.getPrototypeOf(example), "constructor", {
      value: undefined,
      writable: true,
    });
  }
}

/** Guest code runs only from the microtask queue, so that its stack traces hold no frame of ours. */
function enqueue(entry: Entry, ...args: unknown[]): void {
  // Our own `bind`: the one that `entry` inherits is the guest's to overwrite.
  queueMicrotask(Reflect.apply(ignore.bind, entry, [undefined, ...args]));
}

function turn(entry: Entry, op: number, id: number, payload: unknown): Promise<void> {
  enqueue(entry, op, id, payload);
  return new Promise(setImmediate);
}

/** Bun's own engine, with a `node:vm` context for each run. */
export function createWorkerEngine({ boot, outlet }: EngineSetup): Engine {
  const bootScript = new Script(`(${seal})();${boot()}`, { filename: "runtime", ...REFUSING_IMPORTS });
  let current: Entry | undefined;
  process.on("unhandledRejection", (reason, promise) => {
    if (current) enqueue(current, promise, reason, undefined);
  });
  hideFunctionConstructors();

  return {
    createContext() {
      const globals = createContext(constants.DONT_CONTEXTIFY, REFUSING_IMPORTS);
      const guardedOutlet: Outlet = (op, id, text) => {
        // The guest shares our stack: overflow here, and not halfway through sending.
        Reflect.apply(ignore, undefined, STACK_RESERVE);
        return current === entry ? outlet(op, id, text) : undefined;
      };
      const entry: Entry = bootScript.runInContext(globals)(guardedOutlet);
      current = entry;
      return {
        send: (op, id, text) => turn(entry, op, id, text),
        sendFunction(op, body, filename) {
          let compiled: unknown;
          try {
            // Refuses a body that closes its function, which would run code right here.
            AsyncFunction(body);
            compiled = new Script(`(${functionSource(body)})`, {
              filename,
              ...REFUSING_IMPORTS,
            }).runInContext(globals);
          } catch (error) {
            const { message, line = 0 } = error as Error & { line?: number };
            // The constructor puts two lines before the body.
            this.syntaxError = { name: "SyntaxError", message, line: line > 2 ? line - 2 : undefined };
            return false;
          }
          return turn(entry, op, 0, compiled).then(() => true);
        },
        syntaxError: { name: "SyntaxError", message: "" } as Context["syntaxError"],
        [Symbol.dispose]() {
          current = undefined;
        },
      };
    },
  };
}
