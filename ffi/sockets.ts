import { bindLibc, checked } from "./libc";
import { isLinux } from "./platform";

const libc = bindLibc({
  socketpair: { args: ["i32", "i32", "i32", "ptr"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
  read: { args: ["i32", "ptr", "usize"], returns: "i32" },
  poll: { args: ["ptr", "usize", "i32"], returns: "i32" },
  send: { args: ["i32", "ptr", "usize", "i32"], returns: "i32" },
});

const AF_UNIX = 1;
const SOCK_STREAM_CLOEXEC = isLinux ? 0x80001 : 1;
const MSG_DONTWAIT_NOSIGNAL = isLinux ? 0x4040 : 0x80080;
const POLLIN = 1;
const bell = new Uint8Array(64);

export function createSocketPair(): [number, number] {
  const ends = new Int32Array(2);
  checked("socketpair", libc().socketpair(AF_UNIX, SOCK_STREAM_CLOEXEC, 0, ends));
  return [...ends] as [number, number];
}

export function closeDescriptor(fd: number): void {
  libc().close(fd);
}

/** Never blocks. A socket that is full has rung already, and one that is closed has no one to wake. */
export function ringDoorbell(fd: number): void {
  libc().send(fd, bell, 1, MSG_DONTWAIT_NOSIGNAL);
}

/** Blocks the thread. False once the other end has gone. */
export function waitForDoorbell(fd: number): boolean {
  return libc().read(fd, bell, bell.length) !== 0;
}

/** Blocks the thread for up to `ms`, and leaves a ring to be read. */
export function doorbellStaysSilent(fd: number, ms: number): boolean {
  return libc().poll(Int32Array.of(fd, POLLIN), 1, ms) === 0;
}
