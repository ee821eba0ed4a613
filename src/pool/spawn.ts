import type { Subprocess } from "bun";
import { createSharedFile, SharedMemory } from "../../ffi/shared-memory";
import { closeDescriptor, createSocketPair } from "../../ffi/sockets";
import { CHANNEL_BYTES } from "../wire/channel";
import { engineOptions, pumpOptions } from "../wire/engine-options";
import type { IsolateConfig } from "../wire/messages";

const ENTRY = `${import.meta.dir}/../isolate/main.ts`;
/** A large block goes back to the system once it is freed. Small ones stay, for the next context. */
const MALLOC_TUNING = {
  MALLOC_MMAP_THRESHOLD_: String(2 ** 20),
  MALLOC_TRIM_THRESHOLD_: String(8 * 2 ** 20),
  // With one, a program and the engine's compiler thread wait for each other's lock.
  MALLOC_ARENA_MAX: "2",
};

/** An isolate runs from this package's source files, which a bundle does not hold. */
export function assertSourcesPresent(): void {
  if (import.meta.file === "spawn.ts" && Bun.file(ENTRY).size > 0) return;
  throw new Error(
    "bun-codemode starts its sandbox from its own source files, so it cannot be bundled. " +
      "Build with `--external bun-codemode` (with `--compile`, also `--compile-autoload-package-json`), " +
      "and install the package beside the app.",
  );
}

/** The caller owns all three. */
export interface Spawned {
  child: Subprocess;
  memory: SharedMemory;
  doorbell: number;
}

/** Nothing of the host's. The isolate erases even these once Bun has read them. */
function environmentFor({ library, memoryBytes }: IsolateConfig): Record<string, string> {
  return {
    // A compiled app is its own Bun, and acts as Bun only when told to.
    ...(Bun.isStandaloneExecutable && { BUN_BE_BUN: "1" }),
    ...(library === undefined ? engineOptions("BUN_JSC_", memoryBytes) : pumpOptions(memoryBytes)),
    ...MALLOC_TUNING,
    // Otherwise an isolate that can get no further thread waits for ever for its own source.
    BUN_FEATURE_FLAG_DISABLE_ASYNC_TRANSPILER: "1",
  };
}

export function spawnIsolate(config: IsolateConfig, onExit: () => void): Spawned {
  using inherited = new DisposableStack();
  using kept = new DisposableStack();
  const file = inherited.adopt(createSharedFile(CHANNEL_BYTES), closeDescriptor);
  const memory = kept.use(new SharedMemory(file, CHANNEL_BYTES));
  const [doorbell, childDoorbell] = createSocketPair();
  kept.adopt(doorbell, closeDescriptor);
  inherited.adopt(childDoorbell, closeDescriptor);
  const flags = [
    "--no-env-file",
    "--config=/dev/null",
    "--no-install",
    "--no-macros",
    "--smol",
    "--no-orphans",
  ];
  const child = Bun.spawn([process.execPath, ...flags, ENTRY, JSON.stringify(config)], {
    cwd: "/",
    env: environmentFor(config),
    stdio: ["ignore", "ignore", "ignore", childDoorbell, file],
    // In its own session, the isolate is out of reach of the terminal's Ctrl-C.
    detached: true,
    onExit,
  });
  child.unref();
  kept.move();
  return { child, memory, doorbell };
}
