import { listTools } from "../code-mode/tool-listing";
import { readConfig } from "../gateway/config/read-config";
import { catalogOf } from "../tools/catalog";
import { declareTools } from "../tools/declarations";
import { log, print } from "./output";
import { parseCommand, required } from "./usage";
import { withGateway } from "./with-gateway";

/** Declares every tool that a program may call, also those that the prompt leaves to search. */
export async function types(args: string[]): Promise<number> {
  const { positionals } = parseCommand(args, {}, 1);
  const config = await readConfig(required(positionals[0], "types needs a config file."), log);
  return withGateway(config, async (gateway) => {
    const { callable } = listTools(catalogOf(await gateway.tools), config.settings);
    await print(declareTools(callable));
    return 0;
  });
}
