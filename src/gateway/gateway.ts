import { codeModeTool } from "../code-mode/code-mode-tool";
import type { CodeModeOptions, CodeModeTool } from "../code-mode/types";
import type { ToolSet } from "../tools/types";
import type { GatewayConfig } from "./config/read-config";
import { RunningSource } from "./sources/running-source";

/** Other people's servers are slower than a host's own functions, and clients commonly wait 60 s. */
const DEFAULT_TIMEOUT = 30_000;
/** The configs of the gateways above this process, a line each. */
const ANCESTORS = "BUN_CODEMODE_CONFIGS";

/** A config's servers and documents behind one `run_code`. */
export class Gateway implements AsyncDisposable {
  /** The namespaces of the entries that started. Rejects if there were some and none did. */
  readonly tools: Promise<ToolSet>;
  readonly #config: GatewayConfig;
  readonly #sources: RunningSource[];
  #tool: CodeModeTool | undefined;

  constructor(config: GatewayConfig, log: (line: string) => void) {
    const ancestors = process.env[ANCESTORS]?.split("\n") ?? [];
    // An editor's file that also lists the gateway would otherwise start gateways without end.
    if (ancestors.includes(config.path)) {
      throw new Error(`${config.path} lists the gateway that serves it. Give the gateway a file of its own.`);
    }
    const env = { [ANCESTORS]: [...ancestors, config.path].join("\n") };
    this.#config = config;
    this.#sources = config.sources.map((source) => new RunningSource(source, config, env, log));
    this.tools = this.#gather();
  }

  /** The gateway owns the tool. */
  async runCode(overrides: Partial<CodeModeOptions> = {}): Promise<CodeModeTool> {
    const { startupTimeout: _, ...settings } = this.#config.settings;
    const tools = await this.tools;
    this.#tool ??= codeModeTool({ timeout: DEFAULT_TIMEOUT, ...settings, ...overrides, tools });
    return this.#tool;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.#tool?.dispose(), ...this.#sources.map((source) => source.close())]);
  }

  async #gather(): Promise<ToolSet> {
    const all = await Promise.all(this.#sources.map(async ({ name, tools }) => [name, await tools] as const));
    const started = all.filter(([, tools]) => tools);
    if (started.length === 0 && all.length > 0) throw new Error(`${this.#config.path}: no server started.`);
    return Object.fromEntries(started) as ToolSet;
  }
}
