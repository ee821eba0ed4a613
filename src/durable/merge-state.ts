import { decode, encode, type ValueLimits } from "../wire/codec";

type State = Map<string, unknown>;

/** Applies one run's changes to a state that another run has changed meanwhile, or names a key that both changed. */
export function mergeState(
  base: string,
  mine: string,
  theirs: string,
  limits: ValueLimits,
): string | { conflict: string } {
  const [before, ours, other] = [base, mine, theirs].map(
    (text) => new Map(Object.entries(decode(text) as object)),
  ) as [State, State, State];
  const textOf = (state: State, keys: string[]): string =>
    encode(
      Object.fromEntries(keys.filter((key) => state.has(key)).map((key) => [key, state.get(key)])),
      "state",
      limits,
    );
  const keys = [...new Set([...other.keys(), ...ours.keys(), ...before.keys()])];
  const changesIn = (state: State): Set<string> =>
    new Set(keys.filter((key) => textOf(state, [key]) !== textOf(before, [key])));
  const [ourKeys, otherKeys] = [changesIn(ours), changesIn(other)];
  // Even equal new values conflict: two runs that each add 1 write the same number.
  const [conflict] = ourKeys.intersection(otherKeys);
  if (conflict !== undefined) return { conflict };

  // A changed key may share objects with an unchanged one, so those come from the side that needs them.
  const notOurs = keys.filter((key) => !ourKeys.has(key));
  const merged = patched(ours, other, otherKeys);
  const keepsTheirSharing = textOf(merged, notOurs) === textOf(other, notOurs);
  return textOf(keepsTheirSharing ? merged : patched(other, ours, ourKeys), keys);
}

function patched(state: State, source: State, keys: Set<string>): State {
  const result = new Map(state);
  for (const key of keys) {
    if (source.has(key)) result.set(key, source.get(key));
    else result.delete(key);
  }
  return result;
}
