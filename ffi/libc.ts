import { dlopen, type FFIFunction, type Library, type Pointer, read } from "bun:ffi";
import { isLinux } from "./platform";

/** Binds at first use, so that importing the package opens nothing. */
export function bindLibc<const Functions extends Record<string, FFIFunction>>(
  functions: Functions,
): () => Library<Functions>["symbols"] {
  let library: Library<Functions> | undefined;
  return () => {
    library ??= dlopen(isLinux ? "libc.so.6" : "/usr/lib/libSystem.B.dylib", functions);
    return library.symbols;
  };
}

const ERRNO_FUNCTION = isLinux ? "__errno_location" : "__error";
const errno = bindLibc({ [ERRNO_FUNCTION]: { returns: "ptr" } });
const libc = bindLibc({ sched_yield: { returns: "i32" }, usleep: { args: ["u32"], returns: "i32" } });
const linux = bindLibc({ sched_getcpu: { returns: "i32" } });

function errnoAddress(): Pointer {
  return errno()[ERRNO_FUNCTION]?.() as Pointer;
}

/** Turns a C function's -1 into an error that names it. */
export function checked(name: string, result: number): number {
  if (result >= 0) return result;
  const errno = read.i32(errnoAddress());
  const { getSystemErrorMessage } = require("node:util") as typeof import("node:util");
  throw new Error(`${name} failed: ${getSystemErrorMessage(-errno)} (errno ${errno})`);
}

export function cString(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}

/** Lets a process that waits for this core have it. */
export function yieldCore(): void {
  libc().sched_yield();
}

/** The core that this thread is on, counted from 1. 0 where the system does not say. */
export function currentCore(): number {
  return isLinux ? linux().sched_getcpu() + 1 : 0;
}

/** Blocks the thread. `Bun.sleepSync` cannot wait for less than a millisecond. */
export function nap(microseconds: number): void {
  libc().usleep(microseconds);
}
