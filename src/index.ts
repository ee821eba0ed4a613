export { codeModeTool } from "./code-mode/code-mode-tool";
export { DEFAULT_LIMITS, type Limits } from "./code-mode/limits";
export type * from "./code-mode/types";
export type { RunStore, StoredRun, StoredSession } from "./durable/store";
export {
  DEFAULT_CORE_TOOL_NAMES,
  DEFAULT_DEFERRED_THRESHOLD,
  type DecideDeferredToolsInput,
  type DeferredToolDecision,
  decideDeferredTools,
  TOOL_SEARCH_NAME,
} from "./search/deferral";
export { MAX_MATCHES } from "./search/find";
export { type SearchDeferredToolsInput, searchDeferredTools } from "./search/substring-search";
export { ToolSearch, type ToolSearchOptions } from "./search/tool-search";
export type { DeferredToolSearchResult, SearchableTool } from "./search/types";
export { defineTool, type InputOf, type OutputOf, type ToolDefinition } from "./tools/define-tool";
export { image, ToolImage } from "./tools/image";
export { ToolInputError } from "./tools/input/outcome";
export { schemaToTypeScript } from "./tools/schema-to-typescript";
export type {
  CodeModeHostTool,
  ExecuteOptions,
  JsonSchema,
  NeedsApproval,
  SchemaTool,
  Tool,
  ToolCallContext,
  ToolNamespace,
  ToolSet,
} from "./tools/types";
