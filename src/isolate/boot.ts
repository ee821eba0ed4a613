import { createBridge } from "../guest/bridge";
import { installConsole } from "../guest/console";
import { createOutcome } from "../guest/outcome";
import { rehearse } from "../guest/rehearsal";
import { createRuntime, type Entry } from "../guest/runtime";
import { captureBuiltins } from "../wire/builtins";
import { createDecoder } from "../wire/decoder";
import { encodeBuiltin } from "../wire/encode-builtin";
import { createEncoder } from "../wire/encoder";
import { Failure, type GuestLimits, Op, type Outlet } from "../wire/messages";
import { createPlainMeasure } from "../wire/plain";

const parts = {
  captureBuiltins,
  createEncoder,
  encodeBuiltin,
  createPlainMeasure,
  createDecoder,
  createBridge,
  installConsole,
  createOutcome,
  createRuntime,
  rehearse,
};

/** The guest runs this function from its source text, so it refers to nothing outside itself. */
function assemble(
  made: typeof parts,
  op: typeof Op,
  failure: typeof Failure,
  limits: GuestLimits,
  outlet: Outlet,
): Entry {
  const builtins = made.captureBuiltins();
  const encoder = made.createEncoder(builtins, made.encodeBuiltin, made.createPlainMeasure(builtins));
  const bridge = made.createBridge(builtins, op, limits, outlet, encoder, made.createDecoder(builtins));
  made.installConsole(bridge.log);
  const outcome = made.createOutcome(builtins, op, failure, limits, bridge);
  return made.createRuntime(builtins, op, bridge, outcome, made.rehearse);
}

/** The script that every context starts with. */
export function bootSource(limits: GuestLimits): string {
  const functions = Object.entries(parts).map(([name, part]) => `${name}:${part}`);
  const data = JSON.stringify([Op, Failure, limits]).slice(1, -1);
  return `(function(outlet){"use strict";return(${assemble})({${functions}},${data},outlet)})`;
}
