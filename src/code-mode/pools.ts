import { findLibrary, INSTALL_HINT, LIBRARY_VARIABLE } from "../../ffi/library";
import { assertSupportedPlatform } from "../../ffi/platform";
import { Pool, type PoolOptions } from "../pool/pool";
import { assertSourcesPresent } from "../pool/spawn";
import type { Settings } from "./settings";
import type { CodeModeStats } from "./types";

/**
 * One pool for the caller's runs, and one for each level of runs that tools start. With a single pool,
 * outer runs could hold every isolate while they wait for inner ones.
 */
export class Pools {
  readonly #options: PoolOptions;
  readonly #levels: [Pool, ...Pool[]];

  constructor({ backend, poolSize, memoryLimit, recycleAfter, limits }: Settings) {
    assertSupportedPlatform();
    assertSourcesPresent();
    const library = backend === "worker" ? undefined : findLibrary();
    if (backend === "ffi" && library === undefined) {
      const override = process.env[LIBRARY_VARIABLE];
      const where = override ? ` at ${override}, where ${LIBRARY_VARIABLE} points` : "";
      throw new Error(`backend: "ffi" found no JavaScriptCore library${where}. ${INSTALL_HINT}`);
    }
    const { maxValueChars, maxValueDepth, maxLogChars, maxStateChars } = limits;
    this.#options = {
      ...limits,
      size: poolSize,
      mayFallBack: backend === "auto",
      isolate: {
        hostPid: process.pid,
        library,
        memoryBytes: memoryLimit * 2 ** 20,
        recycleAfter,
        limits: { maxValueChars, maxValueDepth, maxLogChars, maxStateChars },
      },
    };
    this.#levels = [new Pool(this.#options)];
  }

  at(level: number): Pool {
    while (this.#levels.length <= level) this.#levels.push(new Pool(this.#options));
    return this.#levels[level] as Pool;
  }

  stats(): Omit<CodeModeStats, "runs"> {
    return this.#levels
      .map((pool) => pool.stats())
      .reduce((sum, level) => ({
        backend: sum.backend,
        isolates: sum.isolates + level.isolates,
        idle: sum.idle + level.idle,
        running: sum.running + level.running,
        queued: sum.queued + level.queued,
        spawned: sum.spawned + level.spawned,
        pids: [...sum.pids, ...level.pids],
      }));
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#levels.map((pool) => pool.dispose()));
  }
}
