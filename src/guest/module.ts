/**
 * Calls a function of the isolate by name. Arguments and result travel as JSON, so no object crosses.
 * What it throws arrives as an error of the guest's own realm.
 */
export type Native = (name: string, ...args: unknown[]) => unknown;

/** What the guest's runtime lends to a module. A program never sees it. */
export interface GuestPort {
  native: Native;
  /** A copy made by the value codec. Throws a `DataCloneError` that gives the path. */
  clone(value: unknown): unknown;
  /** Timers run on the host, so that it knows the order in which they and tool results arrive. */
  timers: {
    set(id: number, delayMs: number): void;
    clear(id: number): void;
    onFire(listener: (id: number) => void): void;
  };
  /** Ends the run as if the program had thrown `error`. */
  fail(error: unknown): void;
}

/**
 * The default export of a file in `modules/`. It runs before a program that mentions one of its
 * globals, while the builtins are untouched, and returns the globals to define.
 */
export type GuestModule = (port: GuestPort) => Record<string, unknown>;
