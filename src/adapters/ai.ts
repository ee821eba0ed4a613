export { aiTools, resumedMessage } from "./ai/ai-tools";
export { type FromAiToolsOptions, fromAiTools } from "./ai/from-ai-tools";
export type { AdapterOptions, Answer, ToolSources } from "./common/types";
