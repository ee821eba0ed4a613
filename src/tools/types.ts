/// <reference path="../builtins.d.ts" />
/** A JSON Schema object, TypeBox's included. */
export type JsonSchema = Record<string, unknown>;

/** Marks a schema made by TypeBox 0.34. */
export const TYPEBOX_KIND = Symbol.for("TypeBox.Kind");

/** A handler's second argument. The guest sees neither field. */
export interface ToolCallContext<Context = unknown> {
  /** Fires when the run ends early. */
  readonly signal: AbortSignal;
  readonly context: Context;
}

/** Written as a method, so that a check may narrow its parameters. */
export type NeedsApproval<Input = unknown, Context = unknown> =
  boolean | { check(input: Input, context: Context): boolean | Promise<boolean> }["check"];

/** Which fields that a call leaves out get their default. */
export type ApplyDefaults = "all" | "required";

/** Positional arguments, a signature written by hand, no validation. */
export interface CodeModeHostTool {
  description: string;
  tsSignature: string;
  handler(...args: unknown[]): unknown;
  deferred?: boolean;
  /** A check is given the array of arguments as its input. */
  needsApproval?: NeedsApproval<unknown[]>;
}

/** What `defineTool` returns: one input object, validated. */
export interface SchemaTool<Input = unknown, Output = unknown> {
  readonly name?: string;
  readonly description: string;
  readonly parameters: JsonSchema;
  /** The same schema with `$defs` that many tools share, where `parameters` must first gather its own. */
  readonly sharedParameters?: JsonSchema;
  readonly returns?: JsonSchema | undefined;
  readonly deferred?: boolean;
  readonly needsApproval?: NeedsApproval<Input>;
  /** MCP's hints, such as `readOnlyHint`. Kept as given. */
  readonly annotations?: Readonly<Record<string, unknown>>;
  /** A function type. Named types that it needs follow it, each after a semicolon. */
  readonly tsSignature: string;
  handler(input: Input, call: ToolCallContext): Output | Promise<Output>;
  /** Applies defaults and validates. Throws an error that says how to fix the call. Async only if the schema is. */
  parse(args: unknown, calledAs?: string): Input | Promise<Input>;
  /** Does now the loading and compiling that the first `parse` would. */
  prepare?(): void;
  /** Parses, then runs the handler. Refuses a call that needs approval unless it is marked `approved`. */
  execute(args?: unknown, call?: ExecuteOptions): Promise<Output>;
}

export interface ExecuteOptions extends Partial<ToolCallContext> {
  /** Says that this very call has been approved. */
  readonly approved?: boolean;
}

export type Tool = CodeModeHostTool | SchemaTool;
/** With two signatures for `handler` to choose from, the compiler would not type a plain tool's parameters. */
type ListedTool = CodeModeHostTool | (Omit<SchemaTool, "handler"> & { handler: CallableFunction });
export type ToolNamespace = Record<string, ListedTool>;
export type ToolSet = Record<string, ListedTool | ToolNamespace>;

/** One tool, with the names under which a program calls it. */
export interface CatalogEntry {
  /** As the user wrote it: `get-sum`, or `my-server.get-sum`. Used in traces, whitelists and approvals. */
  readonly name: string;
  /** As the prompt shows it: `get_sum`, or `my_server.get_sum`. */
  readonly callee: string;
  /** The global that holds the tool's namespace, if it has one: `my_server`. */
  readonly namespace: string | undefined;
  /** The last part of `callee`. */
  readonly identifier: string;
  /** The last part of `name`. */
  readonly key: string;
  readonly tool: Tool;
}
