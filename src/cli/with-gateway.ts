import { constants } from "node:os";
import type { GatewayConfig } from "../gateway/config/read-config";
import { Gateway } from "../gateway/gateway";
import { log } from "./output";

/** Gives the exit code of `use`, or that of a signal which came first. Either way the servers have ended. */
export async function withGateway(
  config: GatewayConfig,
  use: (gateway: Gateway) => Promise<number>,
): Promise<number> {
  const signalled = new Promise<number>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => resolve(128 + constants.signals[signal]));
    }
  });
  await using gateway = new Gateway(config, log);
  return await Promise.race([use(gateway), signalled]);
}
