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
export { image, ToolImage } from "./tools/image";
