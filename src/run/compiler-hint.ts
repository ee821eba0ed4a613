import { noFTL } from "bun:jsc";
import { Isolate } from "../pool/isolate";
import { Channel } from "../wire/channel";
import { RingReader, RingWriter } from "../wire/ring";
import { SpinBudget } from "../wire/spin-budget";
import { Backlog } from "./backlog";
import { Calls } from "./calls";
import { Deadline } from "./deadline";
import { Run } from "./run";
import { Trace } from "./trace";

/** The classes that every tool call passes through. */
const CALL_PATH = [
  Run,
  Calls,
  Trace,
  Backlog,
  Deadline,
  Isolate,
  Channel,
  RingReader,
  RingWriter,
  SpinBudget,
];

/** Bun's top compiler tier makes these no quicker, and while it works it takes the core that an isolate needs. */
export function spareTopTier(): void {
  for (const { prototype } of CALL_PATH) {
    for (const { get, value } of Object.values(Object.getOwnPropertyDescriptors(prototype)))
      noFTL(get ?? value);
  }
}
