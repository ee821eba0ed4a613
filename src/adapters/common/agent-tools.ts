import type { CodeModeTool } from "../../code-mode/types";
import { untilAborted } from "../../run/until-aborted";
import { ToolSearch } from "../../search/tool-search";
import { checkOptions } from "../../tools/options";
import type { SchemaTool } from "../../tools/types";
import { isObject, isRecord } from "../../tools/values";
import { answerOf } from "./answer";
import { callDirectly, type DirectEntry, failedAnswer, wouldNeedApproval } from "./direct-call";
import { inputSchemaOf } from "./input-schema";
import { providerName } from "./names";
import { OPTION_RULES } from "./options";
import type { AdapterOptions, AgentTool, Search, ToolSources } from "./types";

const always = (): boolean => true;

/** Every tool that the model may call. Those that a search can find follow that search. */
export function agentTools<Context>(sources: ToolSources, options: AdapterOptions<Context>): AgentTool[] {
  checkOptions("adapter", options, OPTION_RULES);
  if (!isRecord(sources) || sources instanceof ToolSearch || isDefined(sources)) {
    throw new TypeError(
      "Give a codeModeTool, or a record such as { run_code: runCode, tool_search: search }, and not a promise of one.",
    );
  }
  const named = isCodeMode(sources) ? { run_code: sources } : sources;
  const tools = Object.entries(named).flatMap(([name, source]) => {
    if (source instanceof ToolSearch) return searchTools(name, source, options);
    return isCodeMode(source) ? runCodeTool(name, source, options) : directTool(name, source, options);
  });
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) throw new TypeError(`Two tools are named ${JSON.stringify(name)}.`);
    names.add(name);
  }
  return tools;
}

function isCodeMode(source: unknown): source is CodeModeTool {
  return isObject(source) && typeof source.run === "function" && typeof source.reply === "function";
}

function isDefined(source: unknown): source is SchemaTool {
  return isObject(source) && typeof source.parse === "function" && typeof source.handler === "function";
}

function runCodeTool<Context>(
  name: string,
  runCode: CodeModeTool,
  options: AdapterOptions<Context>,
): AgentTool {
  const { approve, onPause } = options;
  return {
    name: providerName(name),
    description: runCode.description,
    role: "listed",
    inputSchema: () => runCode.input,
    isLoaded: always,
    async call(input, { signal, context: sdkContext }) {
      const context = options.context ?? (sdkContext as Context);
      const session = typeof options.session === "function" ? options.session(context) : options.session;
      const result = await runCode.run(Object(input).code, {
        context,
        signal: signal ?? undefined,
        session,
        approve,
      });
      try {
        if (result.paused) await onPause?.(result.paused, context);
      } catch (error) {
        // The run is stored. Told that it failed, the model would repeat its calls.
        console.error("bun-codemode: onPause failed:", error);
      }
      return answerOf(runCode.reply(result), result.error !== undefined);
    },
  };
}

function directTool<Context>(name: string, tool: unknown, options: AdapterOptions<Context>): AgentTool {
  if (!isDefined(tool)) {
    throw new TypeError(
      `Tool ${JSON.stringify(name)} must come from codeModeTool, ToolSearch or defineTool. ` +
        "Spread a namespace, and keep the SDK's own tools beside the adapter's.",
    );
  }
  const callee = providerName(name);
  const entry: DirectEntry = { name, key: name, callee, identifier: callee, namespace: undefined, tool };
  return {
    name: callee,
    description: tool.description,
    role: "listed",
    inputSchema: () => inputSchemaOf(tool),
    isLoaded: always,
    asksSdk:
      tool.needsApproval && !options.approve
        ? (input, context) => wouldNeedApproval(entry, input, options.context ?? context)
        : undefined,
    call: (input, call) =>
      callDirectly(entry, input, { ...call, context: options.context ?? call.context }, options),
  };
}

function searchTools<Context>(name: string, search: Search, options: AdapterOptions<Context>): AgentTool[] {
  if (!search.hasDeferred()) return [];
  const ownNames = new Map<unknown, string>();
  const deferred = search.deferredTools().map((tool): AgentTool => {
    const direct = directTool(tool.name, tool, options);
    if (direct.name !== tool.name) ownNames.set(direct.name, tool.name);
    return { ...direct, role: "deferred", isLoaded: () => search.isPromoted(tool.name) };
  });
  const withOwnNames = (input: unknown): unknown =>
    isObject(input) && Array.isArray(input.names)
      ? { ...input, names: input.names.map((name) => ownNames.get(name) ?? name) }
      : input;
  const searchTool: AgentTool = {
    name: providerName(name),
    description: search.description,
    role: "search",
    inputSchema: () => search.parameters,
    isLoaded: always,
    loadedNames: () => search.promotedTools().map((tool) => providerName(tool.name)),
    async call(input, call) {
      const signal = call.signal ?? undefined;
      let reply: { tools: { name: string }[] };
      try {
        reply = JSON.parse(await untilAborted(() => search.execute(withOwnNames(input)), signal));
      } catch (error) {
        // A `rank` of the host's can fail, which must not cost the turn's other calls their results.
        return failedAnswer(error, signal, options.maxReplyChars);
      }
      const found = reply.tools.map((tool) => providerName(tool.name));
      // The schemas reach the model as tool definitions. In this text too, they would be paid for twice.
      return { text: JSON.stringify({ ...reply, tools: found }), images: [], failed: false, found };
    },
  };
  return [searchTool, ...deferred];
}
