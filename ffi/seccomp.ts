import { ptr } from "bun:ffi";
import { bindLibc, checked } from "./libc";
import { ALLOWED_SYSCALLS, SPECIAL_SYSCALLS } from "./syscalls";

const libc = bindLibc({ syscall: { args: ["i64", "u64", "u64", "ptr"], returns: "i32" } });

/** One `struct sock_filter`: opcode, instructions skipped if true, if false, operand. */
type Instruction = readonly [number, number, number, number];

const LOAD_WORD = 0x20;
const JUMP_IF_EQUAL = 0x15;
const JUMP_IF_ANY_BIT = 0x45;
const RETURN = 0x06;
const OFFSET = { syscall: 0, architecture: 4, firstArgument: 16 };
const AUDIT_ARCH = [0xc000003e, 0xc00000b7] as const;
const CLONE_THREAD = 0x10000;
const SET_MODE_FILTER = 1;
const FLAG_TSYNC = 1;

const ALLOW: Instruction = [RETURN, 0, 0, 0x7fff0000];
const KILL_PROCESS: Instruction = [RETURN, 0, 0, 0x80000000];
const FAIL_EPERM: Instruction = [RETURN, 0, 0, 0x00050001];
const FAIL_ENOSYS: Instruction = [RETURN, 0, 0, 0x00050026];

function when(syscall: number | undefined, ...then: Instruction[]): Instruction[] {
  return syscall === undefined ? [] : [[JUMP_IF_EQUAL, 0, then.length, syscall], ...then];
}

function allowIfFirstArgument(jump: number, operand: number): Instruction[] {
  return [[LOAD_WORD, 0, 0, OFFSET.firstArgument], [jump, 0, 1, operand], ALLOW, FAIL_EPERM];
}

/** Linux only, and for good: from here on, every thread can make only the calls on the list. */
export function installSeccompFilter(): void {
  const column = process.arch === "x64" ? 0 : 1;
  const { clone, clone3, tgkill, prlimit64, seccomp } = SPECIAL_SYSCALLS;
  const program: Instruction[] = [
    [LOAD_WORD, 0, 0, OFFSET.architecture],
    [JUMP_IF_EQUAL, 1, 0, AUDIT_ARCH[column]],
    KILL_PROCESS,
    [LOAD_WORD, 0, 0, OFFSET.syscall],
    ...Object.values(ALLOWED_SYSCALLS).flatMap((numbers) => when(numbers[column], ALLOW)),
    ...when(clone[column], ...allowIfFirstArgument(JUMP_IF_ANY_BIT, CLONE_THREAD)),
    // A filter cannot read clone3's flags. On ENOSYS, libc falls back to clone.
    ...when(clone3[column], FAIL_ENOSYS),
    // The collector suspends its own process's threads with a signal.
    ...when(tgkill[column], ...allowIfFirstArgument(JUMP_IF_EQUAL, process.pid)),
    ...when(prlimit64[column], ...allowIfFirstArgument(JUMP_IF_EQUAL, 0)),
    FAIL_EPERM,
  ];
  // `struct sock_fprog`, then its instructions: one buffer, so that the call keeps both alive.
  const words = Uint32Array.from(
    program.flatMap(([opcode, ifTrue, ifFalse, operand]) => [
      opcode | (ifTrue << 16) | (ifFalse << 24),
      operand,
    ]),
  );
  const filter = new BigUint64Array(2 + program.length);
  new Uint32Array(filter.buffer, 16).set(words);
  filter.set([BigInt(program.length), BigInt(ptr(filter, 16))]);
  const thread = checked("seccomp", libc().syscall(seccomp[column], SET_MODE_FILTER, FLAG_TSYNC, filter));
  if (thread !== 0) throw new Error(`seccomp could not cover thread ${thread}`);
}
