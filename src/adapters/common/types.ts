import type { Approver, Attachment, CodeModeTool, RunResult } from "../../code-mode/types";
import type { ToolSearch } from "../../search/tool-search";
import type { JsonSchema, SchemaTool } from "../../tools/types";

/** A `ToolSearch` without its private fields, which would rule out one whose tools have narrower types. */
export type Search = Omit<ToolSearch<SchemaTool>, never>;

export type ToolSource = CodeModeTool | Search | SchemaTool;

/** Tools by the names that the model sees. A `codeModeTool` on its own is named `run_code`. */
export type ToolSources = CodeModeTool | Readonly<Record<string, ToolSource>>;

export interface AdapterOptions<Context = unknown> {
  /** Passed to handlers and approval checks, in place of the context that the SDK carries. */
  context?: Context | undefined;
  /** A function lets one set of tools serve many conversations. */
  session?: string | ((context: Context) => string | undefined) | undefined;
  /** Decides on calls that need approval, whether a program or the model makes them. */
  approve?: Approver | undefined;
  /** Is told of a run that waits in the store. The model never sees these ids. */
  onPause?: ((paused: NonNullable<RunResult["paused"]>, context: Context) => unknown) | undefined;
  /** The most text that one direct call gives the model. `run_code` has its own limit. */
  maxReplyChars?: number | undefined;
}

/** What the model is sent for one call. Plain JSON, since SDKs store it. */
export interface Answer {
  text: string;
  images: Attachment[];
  failed: boolean;
  /** From a search: the names of the tools that it loaded. */
  found?: string[];
}

export interface SdkCall {
  signal?: AbortSignal | null | undefined;
  context?: unknown;
  /** The SDK holds an approval of this very call. */
  approved?: boolean;
}

export interface ObjectSchema extends JsonSchema {
  type: "object";
  properties: Record<string, JsonSchema>;
  required?: string[];
}

/** One tool, in the terms that all the SDKs share. */
export interface AgentTool {
  readonly name: string;
  readonly description: string;
  readonly role: "listed" | "search" | "deferred";
  inputSchema(): ObjectSchema;
  /** False for a deferred tool until a search finds it. */
  isLoaded(): boolean;
  /** For a search: the names of the tools that it has loaded, in that order. */
  loadedNames?(): string[];
  /** Set where the SDK's own approval flow should decide. `call` refuses whatever that flow lets slip. */
  readonly asksSdk?: ((input: unknown, context: unknown) => Promise<boolean>) | undefined;
  call(input: unknown, call: SdkCall): Promise<Answer>;
}
