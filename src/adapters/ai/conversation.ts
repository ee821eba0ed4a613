import { AsyncLocalStorage } from "node:async_hooks";
import type { ModelMessage } from "ai";

/** The messages that led to the present call, for AI SDK tools that a program calls in turn. */
export const conversation = new AsyncLocalStorage<ModelMessage[]>();
