import { AsyncLocalStorage } from "node:async_hooks";

const ancestry = new AsyncLocalStorage<Ancestor>();

/** A run, as the runs that its tools start see it. */
export class Ancestor {
  /** Greater than that of any ancestor that was running when this run came. */
  readonly depth: number;
  /** Both are dropped when the run ends, so that a chain of runs is not kept whole. */
  runner: object | undefined;
  parent = ancestry.getStore();

  constructor(runner: object, depth: number) {
    this.runner = runner;
    this.depth = depth;
  }

  /** The caller's async context, with this run in it. */
  scope(): ReturnType<typeof AsyncLocalStorage.snapshot> {
    return ancestry.run(this, AsyncLocalStorage.snapshot);
  }

  end(): void {
    this.runner = this.parent = undefined;
  }
}

/** The runs of `runner` whose tools led to the caller, nearest first. */
export function runningAncestors(runner: object): Ancestor[] {
  const running: Ancestor[] = [];
  for (let ancestor = ancestry.getStore(); ancestor; ancestor = ancestor.parent) {
    if (ancestor.runner === runner) running.push(ancestor);
  }
  return running;
}
