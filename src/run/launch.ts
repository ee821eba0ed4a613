import type { RunError } from "../code-mode/types";
import type { Journal } from "../durable/journal";
import { bundleOf } from "../pool/bundles";
import type { Isolate } from "../pool/isolate";
import { Op } from "../wire/messages";
import type { Reach } from "./reach";
import { runError } from "./run-error";

export interface Program {
  code: string;
  reach: Reach;
  /** The session's encoded state. */
  state: string | undefined;
}

export function modulesOf({ reach }: Program, journal: Journal | undefined): string[] {
  return journal && reach.usesChance ? ["repeatable", ...reach.modules] : reach.modules;
}

/** Calls `next` once the bundles are at hand, unless the run has ended by then. */
export function withBundles(
  run: { readonly ended: boolean; stop(error: RunError): void },
  names: readonly string[],
  next: () => void,
): void {
  const bundles = names.map(bundleOf);
  if (bundles.every((bundle) => typeof bundle === "string")) next();
  else {
    Promise.all(bundles).then(
      () => run.ended || next(),
      (error) => run.stop(runError("crash", `A part of the sandbox could not be built: ${error}`)),
    );
  }
}

/** The bundle must be at hand. */
export function sendBundle(isolate: Isolate, name: string): void {
  if (isolate.bundles.has(name)) return;
  isolate.bundles.add(name);
  isolate.send(Op.Bundle, 0, `${name}\n${bundleOf(name)}`);
}

/** Furnishes the isolate's fresh context and starts the program. With a `journal`, the run's readings are recorded. */
export function launch(
  isolate: Isolate,
  program: Program,
  journal: Journal | undefined,
  flags: number,
): void {
  const { code, reach, state } = program;
  if (journal && reach.usesChance) isolate.send(Op.Tape, 0, journal.tape);
  for (const name of modulesOf(program, journal)) {
    sendBundle(isolate, name);
    isolate.send(Op.Module, 0, name);
  }
  if (reach.bindings.length > 0) isolate.send(Op.Bind, 0, JSON.stringify(reach.bindings), true);
  if (state !== undefined) isolate.send(Op.State, 0, state);
  isolate.send(Op.Run, flags, JSON.stringify(code));
}
