import { Secrets } from "../../sources/secrets";
import { catalogOf } from "../../tools/catalog";
import type { SchemaTool } from "../../tools/types";
import type { GatewayConfig, SourceConfig } from "../config/read-config";
import { FIELD_FOR_TYPE } from "../config/schema";
import { expandEntry } from "../config/variables";
import { launch } from "./launch";
import type { SourceContext } from "./source";

/** Under the 30 s for which many clients wait on the gateway itself. */
const DEFAULT_STARTUP_TIMEOUT = 15_000;

type Tools = Record<string, SchemaTool>;

/** One entry of the config, from its start to its end. */
export class RunningSource {
  readonly name: string;
  /** Nothing if the entry failed to start, which has then been logged. */
  readonly tools: Promise<Tools | undefined>;
  readonly #controller = new AbortController();
  readonly #closers: (() => Promise<void>)[] = [];
  #closed: Promise<unknown> | undefined;

  constructor(
    source: SourceConfig,
    config: GatewayConfig,
    env: Record<string, string>,
    log: (line: string) => void,
  ) {
    this.name = source.name;
    const secrets = new Secrets();
    const { signal } = this.#controller;
    const limit = source.entry.startupTimeout ?? config.settings.startupTimeout ?? DEFAULT_STARTUP_TIMEOUT;
    const context: SourceContext = {
      workspace: config.workspace,
      secrets,
      env,
      signal,
      startupTimeout: limit,
      log: (line) => log(`[${source.name}] ${secrets.hide(line)}`),
      onClose: (close) => void this.#closers.push(close),
    };

    const { promise: givenUp, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(
      reject,
      limit,
      new Error(`no answer within ${limit} ms. Raise "startupTimeout" if it is slow.`),
    );
    signal.addEventListener("abort", reject);
    this.tools = Promise.race([open(source, context), givenUp])
      .catch((error: Error) => {
        if (!signal.aborted) log(`${source.place} did not start: ${secrets.hide(error.message)}`);
        void this.close();
        return undefined;
      })
      .finally(() => clearTimeout(timer));
  }

  async close(): Promise<void> {
    this.#controller.abort();
    this.#closed ??= Promise.allSettled(this.#closers.map((close) => close()));
    await this.#closed;
  }
}

async function open(source: SourceConfig, context: SourceContext): Promise<Tools> {
  const { workspace, secrets, log } = context;
  const { type } = source.entry;
  if (type !== undefined && !FIELD_FOR_TYPE.has(type)) {
    throw new Error(`type "${type}" is not supported. There are: ${[...FIELD_FOR_TYPE.keys()].join(", ")}.`);
  }
  const entry = expandEntry(source.entry, { workspace, secrets, warn: log });
  secrets.addEntry(entry);
  // The process starts up while the SDK loads.
  const started = entry.command === undefined ? undefined : await launch(entry, context);
  const tools =
    entry.openapi === undefined
      ? await (await import("./mcp-source")).mcpSource(entry, context, started)
      : await (await import("./openapi-source")).openApiSource(entry, context);
  if (entry.disabledTools) disable(entry.disabledTools, source.name, tools, log);
  for (const tool of Object.values(tools)) hideSecretsInErrors(tool, secrets);
  return tools;
}

/** A user may copy a tool's name from the server or from a program, with or without its namespace. */
function disable(names: string[], namespace: string, tools: Tools, log: (line: string) => void): void {
  const entries = catalogOf({ [namespace]: tools });
  // Later ones win, so the server's own spelling comes last.
  const spellings = ["callee", "name", "identifier", "key"] as const;
  const keys = new Map(spellings.flatMap((spelling) => entries.map((entry) => [entry[spelling], entry.key])));
  for (const name of names) {
    const key = keys.get(name);
    if (key === undefined) log(`disabledTools names ${JSON.stringify(name)}, which is not one of its tools.`);
    else delete tools[key];
  }
}

function hideSecretsInErrors(tool: SchemaTool, secrets: Secrets): void {
  const { handler } = tool;
  tool.handler = async (input, call) => {
    try {
      return await handler(input, call);
    } catch (error) {
      const { name, message, code, status, body } = error as Error & Record<string, unknown>;
      throw Object.assign(new Error(secrets.hide(message)), {
        name,
        code,
        status,
        body: body === undefined ? undefined : secrets.hideInData(body),
      });
    }
  };
}
