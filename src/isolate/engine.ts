import type { Outlet } from "../wire/messages";

/** A turn ends when the guest's microtasks have run out. An engine that needs its event loop for that gives a promise. */
export type Turn<Value = void> = Value | Promise<Value>;

/** Fresh globals, with the guest's runtime in them. */
export interface Context extends Disposable {
  send(op: number, id: number, text: string): Turn;
  /** Sends a function with this body. False if `body` is not a function body. */
  sendFunction(op: number, body: string, file: string): Turn<boolean>;
  /** Why `sendFunction` last gave false. */
  syntaxError: { name: string; message: string; line?: number | undefined };
}

/** All that differs between the two backends. */
export interface Engine {
  createContext(): Context;
  /** Frees what disposed contexts left. Absent if that costs too much to do often. */
  collect?(): void;
  /** Replaces the VM, once its contexts are disposed. Absent if that takes a new process. */
  recycle?(): void;
}

export interface EngineSetup {
  /**
   * Gives a script that evaluates to a function, which takes the outlet and returns the context's entry point.
   * It waits for the host, so an engine calls it once, as late as it can.
   */
  boot(): string;
  outlet: Outlet;
  memoryBytes: number;
}

/**
 * The body starts on line 1, so that the engine's line numbers are the model's. An async function takes
 * twice as long to compile.
 */
export function functionSource(body: string): string {
  return `${body.includes("await") ? "async " : ""}function(){${body}\n}`;
}
