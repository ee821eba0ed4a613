import { decode, encode, type ValueLimits } from "../wire/codec";

type State = Record<string, unknown>;

/** Applies one run's changes to a state that another run has changed meanwhile, or names a key that both changed. */
export function mergeState(
  base: string,
  mine: string,
  theirs: string,
  limits: ValueLimits,
): string | { conflict: string } {
  const [before, ours, merged] = [base, mine, theirs].map(
    (text) => new Map(Object.entries(decode(text) as State)),
  ) as [Map<string, unknown>, Map<string, unknown>, Map<string, unknown>];
  const textOf = (state: Map<string, unknown>, key: string): string | undefined =>
    state.has(key) ? encode(state.get(key), "state", limits) : undefined;
  for (const key of new Set([...before.keys(), ...ours.keys()])) {
    const original = textOf(before, key);
    if (textOf(ours, key) === original) continue;
    // Even equal new values conflict: two runs that each add 1 write the same number.
    if (textOf(merged, key) !== original) return { conflict: key };
    if (ours.has(key)) merged.set(key, ours.get(key));
    else merged.delete(key);
  }
  return encode(Object.fromEntries(merged), "state", limits);
}
