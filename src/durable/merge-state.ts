import { decode, encode, type ValueLimits } from "../wire/codec";

type State = Map<string, unknown>;

/** Keys are compared one by one, so a part that they share is written again for each. */
const MAX_READINGS = 8;

/**
 * Applies one run's changes to a state that another run has changed meanwhile, or says what stands in the way.
 * With `theyBeganEmpty`, a key that `theirs` lacks is not one that they deleted.
 */
export function mergeState(
  base: string,
  mine: string,
  theirs: string,
  limits: ValueLimits,
  theyBeganEmpty: boolean,
): string | { conflict: string } {
  const [before, ours, other] = [base, mine, theirs].map(
    (text) => new Map(Object.entries(decode(text) as object)),
  ) as [State, State, State];
  if (theyBeganEmpty) for (const [key, value] of before) other.getOrInsert(key, value);
  let room = (base.length + mine.length + theirs.length) * MAX_READINGS + limits.maxValueChars;
  const textOf = (state: State, key: string): string | undefined => {
    const text = state.has(key) ? encode(state.get(key), "state", limits) : undefined;
    room -= text?.length ?? 0;
    return text;
  };
  const keys = [...new Set([...other.keys(), ...ours.keys(), ...before.keys()])];
  const [ourKeys, otherKeys] = [new Set<string>(), new Set<string>()];
  for (const key of keys) {
    if (room < 0) return { conflict: "it was changed from elsewhere, and its keys share too much to merge" };
    const [original, ourText, otherText] = [before, ours, other].map((state) => textOf(state, key));
    if (otherText !== original) otherKeys.add(key);
    if (ourText === original) continue;
    // Even an equal value conflicts: two runs that add 1 write the same.
    if (otherKeys.has(key)) return { conflict: `state.${key} was changed from elsewhere meanwhile` };
    ourKeys.add(key);
  }

  // A changed key may share objects with an unchanged one, so those come from the side that needs them.
  const textOfAll = (state: State, some: string[]): string =>
    encode(
      Object.fromEntries(some.filter((key) => state.has(key)).map((key) => [key, state.get(key)])),
      "state",
      limits,
    );
  const notOurs = keys.filter((key) => !ourKeys.has(key));
  const merged = patched(ours, other, otherKeys);
  // JSON shares nothing.
  const keepsTheirSharing = theirs[0] === "{" || textOfAll(merged, notOurs) === textOfAll(other, notOurs);
  return textOfAll(keepsTheirSharing ? merged : patched(other, ours, ourKeys), keys);
}

function patched(state: State, source: State, keys: Set<string>): State {
  const result = new Map(state);
  for (const key of keys) {
    if (source.has(key)) result.set(key, source.get(key));
    else result.delete(key);
  }
  return result;
}
