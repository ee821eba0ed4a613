import type { TimeReading } from "../../isolate/tape";
import type { GuestModule, Native } from "../module";
import { dateWith } from "./parts/date-class";

/** Keeps a busy wait from outlasting the last reading of a tape that a killed process left short. */
const MAX_USES = 2 ** 16;

/**
 * Asking the isolate costs a hundred times what the engine's clock does. So a reading is used until the clock
 * moves on or the next microtask runs, and the tape notes how many uses that made.
 */
function tapedClock(native: Native): () => number {
  const engineNow = Date.now;
  let time = 0;
  let uses = 0;
  let allowed = 0;
  let repeating = false;

  async function expire(): Promise<void> {
    await undefined;
    uses = allowed = 0;
  }

  return () => {
    if (uses >= allowed || !(repeating || engineNow() === time)) {
      if (allowed === 0) expire();
      const reading = native("time", uses) as TimeReading;
      time = reading[0];
      repeating = reading[1] !== null;
      allowed = reading[1] || MAX_USES;
      uses = 0;
    }
    uses++;
    return time;
  };
}

/** The sfc32 generator: one seed on the tape stands for any number of draws. */
function tapedRandom(native: Native): () => number {
  const words = new Int32Array(native("randomSeed") as number[]) as unknown as Record<0 | 1 | 2 | 3, number>;
  function next(): number {
    const b = words[1];
    const c = words[2];
    const drawn = (((words[0] + b) | 0) + words[3]++) | 0;
    words[0] = b ^ (b >>> 9);
    words[1] = c + (c << 3);
    words[2] = ((c << 21) | (c >>> 11)) + drawn;
    return drawn;
  }
  return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}

/** For a run that may pause: takes the time and `Math.random` from the isolate's tape, so that a replay repeats them. */
const repeatableModule: GuestModule = ({ native }) => {
  const now = tapedClock(native);
  Date.now = now;
  Math.random = tapedRandom(native);
  return { Date: dateWith((args) => (args.length === 0 ? [now()] : args)) };
};

export default repeatableModule;
