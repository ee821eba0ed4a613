import { bindLibc, checked, cString } from "./libc";
import { isLinux } from "./platform";
import { closeDescriptor } from "./sockets";

const libc = bindLibc({
  open: { args: ["ptr", "i32"], returns: "i32" },
  pread: { args: ["i32", "ptr", "usize", "i64"], returns: "i32" },
  getpagesize: { returns: "i32" },
  setrlimit: { args: ["i32", "ptr"], returns: "i32" },
});
const glibc = bindLibc({ malloc_trim: { args: ["usize"], returns: "i32" } });
const darwin = bindLibc({ proc_pid_rusage: { args: ["i32", "i32", "ptr"], returns: "i32" } });

const O_RDONLY_CLOEXEC = 0x80000;
const RLIMIT = { data: 2, core: 4 } as const;
const PHYSICAL_FOOTPRINT_WORD = 9;

export interface MemoryUse {
  /** Bytes of the process's own that are in RAM. */
  resident: number;
  /** Bytes of private writable mappings, touched or not: what `RLIMIT_DATA` counts. 0 on macOS. */
  mapped: number;
}

/** Reads one process's memory use. It keeps its file open, so it still works after lockdown. */
export class MemoryGauge {
  readonly #pid: number;
  readonly #reading = Buffer.alloc(128);
  readonly #pageSize = libc().getpagesize();
  #statm: number | undefined;

  constructor(pid: number | "self") {
    this.#pid = pid === "self" ? process.pid : pid;
    if (!isLinux) return;
    this.#statm = checked(
      `open /proc/${pid}/statm`,
      libc().open(cString(`/proc/${pid}/statm`), O_RDONLY_CLOEXEC),
    );
  }

  /** All zero for a process that has ended. */
  read(): MemoryUse {
    if (this.#statm === undefined) {
      const usage = new BigUint64Array(12);
      if (!isLinux) darwin().proc_pid_rusage(this.#pid, 0, usage);
      return { resident: Number(usage[PHYSICAL_FOOTPRINT_WORD]), mapped: 0 };
    }
    const length = libc().pread(this.#statm, this.#reading, this.#reading.length, 0);
    const pages = this.#reading.toString("latin1", 0, Math.max(length, 0)).split(" ");
    const bytes = (field: number): number => Number(pages[field] ?? 0) * this.#pageSize;
    return { resident: bytes(1) - bytes(2), mapped: bytes(5) };
  }

  [Symbol.dispose](): void {
    if (this.#statm !== undefined) closeDescriptor(this.#statm);
    this.#statm = undefined;
  }
}

export function setResourceLimit(resource: keyof typeof RLIMIT, soft: number, hard: number): void {
  checked("setrlimit", libc().setrlimit(RLIMIT[resource], BigUint64Array.of(BigInt(soft), BigInt(hard))));
}

/** Gives the C heap's free pages back to the system. macOS does that by itself. */
export function trimHeap(): void {
  if (isLinux) glibc().malloc_trim(0);
}
