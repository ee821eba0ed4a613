import type { McpTransport } from "./client";

const CONNECTION_CLOSED = -32000;
const LOST = "The MCP server ended its reply without a result. The call may have taken effect.";

export function isLostReply(error: unknown): boolean {
  return error instanceof Error && error.message.endsWith(LOST);
}

/**
 * Fails a call whose HTTP reply ends without a result, as when the server dies behind a proxy. The SDK leaves it
 * waiting, and only 2.x tells of the end. `unanswered` holds the ids of the calls that wait.
 */
export function failLostReplies(transport: McpTransport, unanswered: Set<unknown>): void {
  const { send, onmessage } = transport;
  transport.onmessage = (message, extra) => {
    if (!("method" in message)) unanswered.delete(message.id);
    onmessage?.(message, extra);
  };
  transport.send = (message, options) => {
    const { id, method } = message;
    if (method !== "tools/call") return send.call(transport, message, options);
    unanswered.add(id);
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      if (unanswered.has(id))
        transport.onmessage?.({ jsonrpc: "2.0", id, error: { code: CONNECTION_CLOSED, message: LOST } });
    };
    return send.call(transport, message, { ...options, onRequestStreamEnd });
  };
}
