import type { ToolCallContext } from "../tools/types";

/** Most handlers never look at `signal`, so it is made on demand. It is an own field, so that spreading keeps it. */
export class CallContext implements ToolCallContext {
  static readonly #signal: PropertyDescriptor = {
    enumerable: true,
    get(this: CallContext) {
      return this.#run.signal;
    },
  };
  declare readonly signal: AbortSignal;
  readonly context: unknown;
  readonly #run: { readonly signal: AbortSignal };

  constructor(run: { readonly signal: AbortSignal }, context: unknown) {
    this.#run = run;
    this.context = context;
    Object.defineProperty(this, "signal", CallContext.#signal);
  }
}
