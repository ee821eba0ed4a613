import { isLinux } from "../../ffi/platform";
import { setThreadStackSize } from "../../ffi/process";
import { type IsolateConfig, Op } from "../wire/messages";
import { bootSource } from "./boot";
import type { Engine, EngineSetup } from "./engine";
import { createFfiEngine } from "./ffi-engine";
import { HostLink } from "./host-link";
import { lockDown } from "./lockdown";
import { MemoryCap } from "./memory-cap";
import { Pump } from "./pump";

const config: IsolateConfig = JSON.parse(Bun.argv[2] as string);
const link = new HostLink();
const pump = new Pump(link);

function startEngine(): Engine {
  const setup: EngineSetup = {
    boot: () => bootSource(link.receive(false).text, config.limits),
    outlet: pump.outlet,
    memoryBytes: config.memoryBytes,
  };
  if (config.library !== undefined) return createFfiEngine(config.library, setup);
  return (require("./worker-engine") as typeof import("./worker-engine")).createWorkerEngine(setup);
}

function start(): Promise<void> {
  try {
    if (isLinux) setThreadStackSize(2 ** 20);
    const engine = startEngine();
    const context = engine.createContext();
    // An engine that is too old for these fails now, and not in a run.
    context.send(Op.KeepBinary, 0, "");
    const cap = new MemoryCap(config.memoryBytes);
    lockDown(config.hostPid);
    link.send(Op.Ready, cap.residentKb);
    return pump.serve(engine, context, cap, config);
  } catch (error) {
    link.send(Op.StartFailed, 0, (error as Error).message);
    return Promise.resolve();
  }
}

await start();
// The host ends this process once it has read the last message.
for (;;) link.receive(false);
