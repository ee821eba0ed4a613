import { readdirSync, readFileSync } from "node:fs";
import { type Backend, codeModeTool, type RunResult } from "../../src";
import { bundleOf } from "../../src/pool/bundles";
import { PARSER_BUNDLE } from "../../src/wire/messages";
import { type Case, DECK, tools } from "./programs";

export interface SoakReport {
  /** Runs by how they ended. */
  outcomes: Record<string, number>;
  /** Results that no kill explains. */
  wrong: string[];
  kills: number;
  spawned: number;
  /** After each fifth of the runs. */
  samples: { heapMb: number; rssMb: number; descriptors: number }[];
  descriptorsLeft: number;
  childrenLeft: number;
}

const CALLERS = 64;
const RUNS_BETWEEN_KILLS = 500;

const countDescriptors = (): number => readdirSync("/proc/self/fd").length;
const countChildren = (): number =>
  readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean).length;

function sample(): SoakReport["samples"][number] {
  Bun.gc(true);
  const { heapUsed, rss } = process.memoryUsage();
  return {
    heapMb: Math.round(heapUsed / 1e5) / 10,
    rssMb: Math.round(rss / 1e6),
    descriptors: countDescriptors(),
  };
}

function isRight({ kind }: Case, n: number, { ok, error, result }: RunResult): boolean {
  return kind ? error?.kind === kind : ok && result === n;
}

/** Linux only. A hung promise shows as a soak that never ends. */
export async function soak(backend: Backend, runs: number, seed: number): Promise<SoakReport> {
  const draw = (n: number, below: number): number => Bun.hash.xxHash32(String(n), seed) % below;
  // Bun opens two descriptors for good when it first bundles the parser.
  await bundleOf(PARSER_BUNDLE);
  const [descriptors, children] = [countDescriptors(), countChildren()];
  const tool = codeModeTool({ backend, tools, timeout: 2000 });
  const outcomes: SoakReport["outcomes"] = {};
  const wrong: string[] = [];
  const samples: SoakReport["samples"] = [];
  let [started, kills, crashes] = [0, 0, 0];

  function killOne(n: number): void {
    const { pids } = tool.stats();
    const pid = pids[draw(-n, pids.length)];
    if (pid === undefined) return;
    kills++;
    process.kill(pid, "SIGKILL");
  }

  async function caller(): Promise<void> {
    while (started < runs) {
      const n = ++started;
      if (n % RUNS_BETWEEN_KILLS === 0) killOne(n);
      if (n % (runs / 5) === 0) samples.push(sample());
      const one = DECK[draw(n, DECK.length)] as Case;
      const signal = one.abortAfterMs ? AbortSignal.timeout(one.abortAfterMs) : undefined;
      const result = await tool.run(one.code(n), { signal });
      const kind = result.error?.kind ?? "ok";
      outcomes[kind] = (outcomes[kind] ?? 0) + 1;
      if (kind === "crash" ? ++crashes > kills : !isRight(one, n, result)) {
        wrong.push(`${one.code(n)} gave ${Bun.inspect(result.error ?? result.result)}`);
      }
    }
  }

  await Promise.all(Array.from({ length: CALLERS }, caller));
  const { spawned } = tool.stats();
  await tool.dispose();
  // A socket closes on a later turn of the event loop.
  await Bun.sleep(50);
  const descriptorsLeft = countDescriptors() - descriptors;
  return {
    outcomes,
    wrong,
    kills,
    spawned,
    samples,
    descriptorsLeft,
    childrenLeft: countChildren() - children,
  };
}
