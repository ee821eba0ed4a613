import { SpinBudget } from "../wire/spin-budget";
import { setImmediate } from "./timers";

/** A channel that the poller serves while it is awake. */
export interface Pollable {
  /** Handles what has arrived, for a bounded time. True if there was anything. */
  poll(): boolean;
  readonly isWorthSpinningFor: boolean;
  /** Asks for the doorbell. False if something arrived meanwhile. */
  trySleep(): boolean;
}

/** Ends a spin where a test's fake timers hold the clock still. */
const MAX_SPIN_TURNS = 10_000;

const awake = new Set<Pollable>();
const budget = new SpinBudget();
let scheduled = false;
let spinStart: number | undefined;
let spinTurns = 0;
let allowance = 0;

/**
 * Looks at `channel` once in each turn of the event loop, until it has been quiet for a moment. That
 * answers sooner than a doorbell would, and lets the host's other work go on.
 */
export function watch(channel: Pollable): void {
  awake.add(channel);
  if (scheduled) return;
  scheduled = true;
  setImmediate(turn);
}

export function unwatch(channel: Pollable): void {
  awake.delete(channel);
}

/** Holds the thread for a fraction of a millisecond, unless another channel may have work. False if `ready` stays so. */
export function linger(ready: () => boolean, sharesCore: boolean): boolean {
  return awake.size === 1 && (sharesCore ? budget.handOver(ready) : budget.linger(ready));
}

function turn(): void {
  let progressed = false;
  let expecting = false;
  for (const channel of awake) {
    if (channel.poll()) progressed = true;
    if (channel.isWorthSpinningFor) expecting = true;
  }
  if (progressed) endSpin();
  else if (expecting && keepSpinning()) budget.yieldCore();
  else sleep();
  scheduled = awake.size > 0;
  if (scheduled) setImmediate(turn);
}

function keepSpinning(): boolean {
  if (spinStart === undefined) {
    allowance = budget.allowance();
    spinStart = performance.now();
    spinTurns = 0;
  }
  return performance.now() - spinStart < allowance && ++spinTurns < MAX_SPIN_TURNS;
}

function endSpin(): void {
  if (spinStart !== undefined && allowance > 0) budget.spent(performance.now() - spinStart);
  spinStart = undefined;
}

function sleep(): void {
  endSpin();
  for (const channel of awake) {
    if (channel.trySleep()) awake.delete(channel);
  }
}
