/** A system call's number on x64 and on arm64. */
export type SyscallNumbers = readonly [x64: number, arm64: number | undefined];

/** What an engine needs to compute, and to talk over descriptors that it already has. */
export const ALLOWED_SYSCALLS = {
  sched_yield: [24, 124],
  futex: [202, 98],
  read: [0, 63],
  write: [1, 64],
  sendto: [44, 206],
  pread64: [17, 67],
  close: [3, 57],
  mmap: [9, 222],
  mprotect: [10, 226],
  munmap: [11, 215],
  mremap: [25, 216],
  madvise: [28, 233],
  brk: [12, 214],
  rt_sigaction: [13, 134],
  rt_sigprocmask: [14, 135],
  rt_sigreturn: [15, 139],
  rt_sigsuspend: [130, 133],
  sigaltstack: [131, 132],
  restart_syscall: [219, 128],
  nanosleep: [35, 101],
  clock_nanosleep: [230, 115],
  clock_gettime: [228, 113],
  gettimeofday: [96, 169],
  getpid: [39, 172],
  gettid: [186, 178],
  getrandom: [318, 278],
  getrusage: [98, 165],
  sysinfo: [99, 179],
  sched_getaffinity: [204, 123],
  set_robust_list: [273, 99],
  rseq: [334, 293],
  membarrier: [324, 283],
  epoll_wait: [232, undefined],
  epoll_pwait: [281, 22],
  epoll_pwait2: [441, 441],
  timerfd_settime: [286, 86],
  exit: [60, 93],
  exit_group: [231, 94],
} as const satisfies Record<string, SyscallNumbers>;

/** Calls that the filter treats one by one, and the call that installs it. */
export const SPECIAL_SYSCALLS = {
  clone: [56, 220],
  clone3: [435, 435],
  tgkill: [234, 131],
  prlimit64: [302, 261],
  seccomp: [317, 277],
} as const satisfies Record<string, SyscallNumbers>;
