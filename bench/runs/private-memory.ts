import { readFileSync } from "node:fs";

/** Linux only. What a process has written to, and shares with no other. */
export function privateMb(pid: number): number {
  return Number(/Private_Dirty:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]) / 1024;
}
