// Stands in for Anthropic's and OpenAI's APIs on loopback, and gives the turns that it was told to give.

export interface Call {
  name: string;
  /** Text is sent as it is, where the API carries arguments as text. */
  input: unknown;
}

/** Tool calls, or the final text. */
export type Turn = Call[] | string;

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const newId = (): string => `id_${crypto.randomUUID()}`;
const asText = (input: unknown): string => (typeof input === "string" ? input : JSON.stringify(input));

function messages(turn: Turn, stream: boolean): Response {
  const content =
    typeof turn === "string"
      ? [{ type: "text", text: turn }]
      : turn.map((call) => ({ type: "tool_use", id: newId(), ...call }));
  const stop_reason = typeof turn === "string" ? "end_turn" : "tool_use";
  const message = { id: newId(), type: "message", role: "assistant", model: "scripted", usage };
  if (!stream) return Response.json({ ...message, content, stop_reason });
  const events = [
    { type: "message_start", message: { ...message, content: [] } },
    ...content.flatMap((block, index) => {
      const [empty, delta] =
        "text" in block
          ? [{ text: "" }, { type: "text_delta", text: block.text }]
          : [{ input: {} }, { type: "input_json_delta", partial_json: asText(block.input) }];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

function completions(turn: Turn): Response {
  const toolCall = ({ name, input }: Call) => ({
    type: "function",
    id: newId(),
    function: { name, arguments: asText(input) },
  });
  const choice =
    typeof turn === "string"
      ? { finish_reason: "stop", message: { role: "assistant", content: turn } }
      : { finish_reason: "tool_calls", message: { role: "assistant", tool_calls: turn.map(toolCall) } };
  return Response.json({ id: newId(), object: "chat.completion", choices: [{ index: 0, ...choice }] });
}

function responses(turn: Turn): Response {
  const items =
    typeof turn === "string"
      ? [
          {
            type: "message",
            role: "assistant",
            content: [{ type: "output_text", text: turn, annotations: [] }],
          },
        ]
      : turn.map(({ name, input }) => ({
          type: "function_call",
          call_id: newId(),
          name,
          arguments: asText(input),
        }));
  const output = items.map((item) => ({ id: newId(), status: "completed", ...item }));
  return Response.json({ id: newId(), object: "response", status: "completed", output, usage });
}

/** `nextTurn` is given each request's body. */
export function scriptedModel(nextTurn: (request: Record<string, unknown>) => Turn) {
  const serve = (reply: (turn: Turn, stream: boolean) => Response) => async (request: Request) => {
    const body = (await request.json()) as Record<string, unknown>;
    return reply(nextTurn(body), body.stream === true);
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      // Anthropic's SDK adds /v1 to its base URL, and the other SDKs do not.
      "/v1/messages": serve(messages),
      "/messages": serve(messages),
      "/chat/completions": serve(completions),
      "/responses": serve(responses),
    },
  });
  return { url: server.url.origin, [Symbol.dispose]: () => void server.stop(true) };
}
