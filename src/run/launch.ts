import { bundleOf } from "../pool/bundles";
import type { Isolate } from "../pool/isolate";
import { Op } from "../wire/messages";
import type { Reach } from "./reach";

export interface Program {
  code: string;
  reach: Reach;
  /** The session's encoded state. */
  state: string | undefined;
}

/** Undefined if all are at hand. */
export function awaitBundles(names: readonly string[]): Promise<unknown> | undefined {
  const bundles = names.map(bundleOf);
  return bundles.every((bundle) => typeof bundle === "string") ? undefined : Promise.all(bundles);
}

/** The bundle must be at hand. */
export function sendBundle(isolate: Isolate, name: string): void {
  if (isolate.bundles.has(name)) return;
  isolate.bundles.add(name);
  isolate.send(Op.Bundle, 0, `${name}\n${bundleOf(name)}`);
}

/** Furnishes the isolate's fresh context and starts the program. With a `tape`, the run's readings are recorded. */
export function launch(
  isolate: Isolate,
  { code, reach, state }: Program,
  modules: readonly string[],
  tape: string | undefined,
  flags: number,
): void {
  if (tape !== undefined) isolate.send(Op.Tape, 0, tape);
  for (const name of modules) {
    sendBundle(isolate, name);
    isolate.send(Op.Module, 0, name);
  }
  if (reach.bindings.length > 0) isolate.send(Op.Bind, 0, JSON.stringify(reach.bindings), true);
  if (state !== undefined) isolate.send(Op.State, 0, state);
  isolate.send(Op.Run, flags, JSON.stringify(code));
}
