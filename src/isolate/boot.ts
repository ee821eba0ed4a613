import { createBridge } from "../guest/bridge";
import { installConsole } from "../guest/console";
import { createOutcome } from "../guest/outcome";
import { createRuntime, type Entry } from "../guest/runtime";
import { captureBuiltins } from "../wire/builtins";
import { createDecoder } from "../wire/decoder";
import { encodeBuiltin } from "../wire/encode-builtin";
import { createEncoder } from "../wire/encoder";
import { Failure, type GuestLimits, Op, type Outlet } from "../wire/messages";

const parts = {
  captureBuiltins,
  createEncoder,
  encodeBuiltin,
  createDecoder,
  createBridge,
  installConsole,
  createOutcome,
  createRuntime,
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
  const encode = made.createEncoder(builtins, made.encodeBuiltin);
  const bridge = made.createBridge(builtins, op, limits, outlet, encode, made.createDecoder(builtins));
  made.installConsole(bridge.log);
  return made.createRuntime(builtins, op, bridge, made.createOutcome(builtins, op, failure, limits, bridge));
}

/** The script that every context starts with. */
export function bootSource(limits: GuestLimits): string {
  const functions = Object.entries(parts).map(([name, part]) => `${name}:${part}`);
  const data = JSON.stringify([Op, Failure, limits]).slice(1, -1);
  return `(function(outlet){"use strict";return(${assemble})({${functions}},${data},outlet)})`;
}
