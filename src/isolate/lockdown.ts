import { setResourceLimit } from "../../ffi/memory";
import { isLinux } from "../../ffi/platform";
import { dieWithParent, dropPrivileges, eraseEnvironment, restoreAbortSignals } from "../../ffi/process";
import { installSeccompFilter } from "../../ffi/seccomp";

/** For good. Whatever the process needs from the disk must be loaded first. */
export function lockDown(hostPid: number): void {
  eraseEnvironment();
  restoreAbortSignals();
  setResourceLimit("core", 0, 0);
  if (!isLinux) return;
  dropPrivileges();
  dieWithParent();
  // The host may have died before the kernel was asked to watch it.
  if (process.ppid !== hostPid) process.exit(0);
  installSeccompFilter();
}
