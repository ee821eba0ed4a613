import { toBuffer } from "bun:ffi";
import { bindLibc, checked, cString } from "./libc";

const libc = bindLibc({
  setenv: { args: ["ptr", "ptr", "i32"], returns: "i32" },
  getenv: { args: ["ptr"], returns: "ptr" },
  signal: { args: ["i32", "ptr"], returns: "ptr" },
});
const linux = bindLibc({
  prctl: { args: ["i32", "u64", "u64", "u64", "u64"], returns: "i32" },
  capset: { args: ["ptr", "ptr"], returns: "i32" },
  pthread_attr_init: { args: ["ptr"], returns: "i32" },
  pthread_attr_setstacksize: { args: ["ptr", "usize"], returns: "i32" },
  pthread_setattr_default_np: { args: ["ptr"], returns: "i32" },
});

const PR_SET_PDEATHSIG = 1;
const PR_SET_NO_NEW_PRIVS = 38;
const CAPABILITY_VERSION_3 = 0x20080522;
const SIGKILL = 9;
const SIGILL_SIGTRAP_SIGABRT = [4, 5, 6];

/** Sets the C environment, which `process.env` does not write to. */
export function setNativeEnvironment(variables: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(variables)) {
    checked("setenv", libc().setenv(cString(name), cString(String(value)), 1));
  }
}

/** Erases the variables that the process was started with, also from what the kernel shows of it. */
export function eraseEnvironment(): void {
  for (const [name, value = ""] of Object.entries(process.env)) {
    const address = libc().getenv(cString(name));
    const lead = name.length + 1;
    if (address) toBuffer(address, -lead, lead + Buffer.byteLength(value)).fill(0);
    delete process.env[name];
  }
}

/** Bun's crash reporter would run on these, and hide which one it was. */
export function restoreAbortSignals(): void {
  for (const signal of SIGILL_SIGTRAP_SIGABRT) libc().signal(signal, null);
}

/** Linux only. The kernel kills this process when the thread that started it ends. */
export function dieWithParent(): void {
  checked("prctl", linux().prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0));
}

/** Linux only. Without its capabilities, even root cannot raise a hard limit. */
export function dropPrivileges(): void {
  checked("capset", linux().capset(Uint32Array.of(CAPABILITY_VERSION_3, 0), new Uint32Array(6)));
  checked("prctl", linux().prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
}

/** Linux only. A new thread's stack counts against `RLIMIT_DATA`, and is 8 MB by default. */
export function setThreadStackSize(bytes: number): void {
  const attributes = new BigUint64Array(16);
  linux().pthread_attr_init(attributes);
  linux().pthread_attr_setstacksize(attributes, bytes);
  linux().pthread_setattr_default_np(attributes);
}
