import { readConfig } from "../gateway/config/read-config";
import { log } from "./output";
import { parseCommand, required, timeoutOption, wholeNumber } from "./usage";
import { withGateway } from "./with-gateway";

const OPTIONS = {
  http: { type: "boolean" },
  port: { type: "string" },
  host: { type: "string" },
  "allow-host": { type: "string", multiple: true },
  timeout: { type: "string" },
} as const;

export async function serve(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, OPTIONS, 1);
  const { host, "allow-host": allowedHosts } = values;
  const port = values.port === undefined ? undefined : wholeNumber("--port", values.port, 0, 65_535);
  const overrides = timeoutOption(values.timeout);
  const config = await readConfig(required(positionals[0], "serve needs a config file."), log);

  const askClient = config.sources.some(({ entry }) => entry.needsApproval);
  const token = process.env.BUN_CODEMODE_TOKEN || undefined;
  const overHttp = [values.http, port, host, allowedHosts].some((option) => option !== undefined);

  return withGateway(config, async (gateway) => {
    // Not awaited: the servers start up while the SDK loads, and a slow one delays no handshake.
    const tool = gateway.runCode(overrides);
    tool.catch(() => {});
    await using server = overHttp
      ? (await import("../gateway/serve/http")).listenOnHttp(tool, {
          askClient,
          port,
          host,
          allowedHosts,
          token,
        })
      : (await import("../gateway/serve/stdio")).listenOnStdio(tool, { askClient });
    const ready = tool.then(async () => {
      const names = Object.keys(await gateway.tools).join(", ") || "no servers";
      log(`Serving run_code for ${names} on ${"url" in server ? server.url : "stdio"}`);
    });
    const closed = "closed" in server ? server.closed : new Promise(() => {});
    await Promise.race([closed, ready.then(() => closed)]);
    return 0;
  });
}
