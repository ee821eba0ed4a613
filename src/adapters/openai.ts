export type { AdapterOptions, ToolSources } from "./common/types";
export { chatTools, resumedChatMessage } from "./openai/chat";
export { type ResponsesTools, responsesTools, resumedMessage } from "./openai/responses";
