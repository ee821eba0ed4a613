import { type Pointer, toArrayBuffer } from "bun:ffi";
import { bindLibc, checked, cString } from "./libc";
import { isLinux } from "./platform";
import { closeDescriptor } from "./sockets";

const libc = bindLibc({
  mmap: { args: ["ptr", "usize", "i32", "i32", "i32", "i64"], returns: "i64" },
  munmap: { args: ["ptr", "usize"], returns: "i32" },
  ftruncate: { args: ["i32", "i64"], returns: "i32" },
});
const linux = bindLibc({
  memfd_create: { args: ["ptr", "u32"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i32"], returns: "i32" },
});

const MFD_CLOEXEC_AND_SEALING = 0b11;
const F_ADD_SEALS = 1033;
const SEAL_SEALS_SHRINK_AND_GROW = 0b111;
const PROT_READ_WRITE = 0b11;
const MAP_SHARED = 1;

/** A descriptor for memory with no name, so that nothing is left behind however the host ends. */
export function createSharedFile(bytes: number): number {
  const fd = isLinux
    ? checked("memfd_create", linux().memfd_create(cString("bun-codemode"), MFD_CLOEXEC_AND_SEALING))
    : openUnlinkedFile();
  try {
    checked("ftruncate", libc().ftruncate(fd, bytes));
    // Shrinking a mapped file would crash whoever reads it.
    if (isLinux) checked("fcntl", linux().fcntl(fd, F_ADD_SEALS, SEAL_SEALS_SHRINK_AND_GROW));
    return fd;
  } catch (error) {
    closeDescriptor(fd);
    throw error;
  }
}

function openUnlinkedFile(): number {
  const { openSync, unlinkSync } = process.getBuiltinModule("node:fs");
  const path = `${process.getBuiltinModule("node:os").tmpdir()}/bun-codemode-${crypto.randomUUID()}`;
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}

export class SharedMemory {
  readonly buffer: ArrayBuffer;
  #address: Pointer | undefined;

  /** The mapping outlives the descriptor, which the caller still owns. */
  constructor(fd: number, bytes: number) {
    const address = Number(libc().mmap(null, bytes, PROT_READ_WRITE, MAP_SHARED, fd, 0));
    this.#address = checked("mmap", address) as Pointer;
    this.buffer = toArrayBuffer(this.#address, 0, bytes);
  }

  /** Detaches the buffer first, so that a late read throws where it would have crashed. */
  [Symbol.dispose](): void {
    if (this.#address === undefined) return;
    const bytes = this.buffer.byteLength;
    this.buffer.transfer();
    libc().munmap(this.#address, bytes);
    this.#address = undefined;
  }
}
