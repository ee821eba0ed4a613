// The bundle that every context starts with. It gives the context its tools, and passes on what the pump sends.
import { binary } from "../wire/binary";
import { define, parse } from "../wire/builtins";
import { decode } from "../wire/decoder";
import { type Binding, Op } from "../wire/messages";
import { encode, native, send } from "./bridge";
import { deliver, numberCallsAnew, stub } from "./calls";
import "./console";
import type { GuestModule } from "./module";
import { begin, fail, finish, noteUnhandled, restoreState } from "./outcome";
import { rehearse } from "./rehearsal";

/** The one way into a context. The engine also calls it with each promise that is rejected unhandled. */
export type Entry = (op: number | object, id: number, payload: unknown) => void;

const globals = globalThis as unknown as Record<string, object>;
let bindings: Binding[] = [];
let onTimer: ((id: number) => void) | undefined;

/** Tools are bound only now, so that text which does not compile as one function has called none. */
function start(program: () => unknown): void {
  for (let i = 0; i < bindings.length; i++) {
    const { 0: name, 1: index, 2: namespace, 3: site } = bindings[i] as Binding;
    if (index < 0) globals[name] = {};
    else if (namespace === null) globals[name] = stub(name, index, site);
    // A member may be named `__proto__`.
    else define(globals[namespace] as object, name, stub(name, index, site), true);
  }
  numberCallsAnew();
  begin(program);
}

function install(module: GuestModule): void {
  const added = module({
    native,
    clone: (value) => decode(encode(value, "structuredClone: value")),
    timers: {
      set: (id, delay) => send(Op.SetTimer, id, `${delay}`),
      clear: (id) => send(Op.ClearTimer, id, ""),
      onFire(listener) {
        onTimer = listener;
      },
    },
    fail,
  });
  for (const name in added) define(globals, name, added[name], false);
}

const entry: Entry = (op, id, payload) => {
  if (typeof op === "object") noteUnhandled(op, id);
  else if (op >= Op.Resolve && op <= Op.Reject) deliver(op, id, payload as string);
  else if (op === Op.Start) start(payload as never);
  else if (op === Op.Finish) finish();
  else if (op === Op.Bind) bindings = parse(payload as string);
  else if (op === Op.Rehearse) start(() => rehearse(stub("tool", 0, 0)));
  else if (op === Op.KeepBinary) binary();
  else if (op === Op.Fire) onTimer?.(id);
  else if (op === Op.State) restoreState(payload as string);
  else if (op === Op.Module) (payload as (install: unknown) => void)(install);
};

export default entry;
