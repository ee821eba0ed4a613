// Compiled by ../inference.test.ts and never run. The compiler must refuse just the lines marked so.
import { Type } from "@sinclair/typebox";
import Type1 from "typebox";
import { z } from "zod";
import { defineTool } from "../../../src/tools/define-tool";
import type { ToolCallContext, ToolSet } from "../../../src/tools/types";

type Equal<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Equal<Actual, Expected>): void };

const description = "";
const parameters = Type.Object({
  query: Type.String(),
  limit: Type.Optional(Type.Integer()),
  order: Type.Union([Type.Literal("new"), Type.Literal("old")]),
  size: Type.Transform(Type.String()).Decode(Number).Encode(String),
});
const returns = Type.Array(Type.Object({ id: Type.String(), state: Type.Literal("open") }));

const typeBox = defineTool({
  description,
  parameters,
  returns,
  needsApproval: ({ size }) => size > 1,
  async handler(input, { signal, context }) {
    typeOf(input.query).is<string>(true);
    typeOf(input.query).is<number>(true); // refused
    typeOf(input.limit).is<number | undefined>(true);
    typeOf(input.order).is<"new" | "old">(true);
    typeOf(input.size).is<number>(true);
    typeOf(signal).is<AbortSignal>(true);
    typeOf(context).is<unknown>(true);
    input.other; // refused
    return [{ id: "", state: "open" }];
  },
});
typeOf(await typeBox.execute()).is<{ id: string; state: "open" }[]>(true);

defineTool({ description, parameters, returns, handler: () => [{ id: "", state: "open" }] });
defineTool({ description, parameters, returns, handler: () => [{ id: 1, state: "open" }] }); // refused
defineTool({ description, parameters, returns, handler: async () => "text" }); // refused
defineTool({ description, handler: () => 1 }); // refused

const inferred = defineTool({ description, parameters, handler: async ({ query }) => query.length });
typeOf(await inferred.execute()).is<number>(true);

const rows = defineTool({ description, parameters, handler: ({ query }) => [{ query, state: "open" }] });
(await rows.execute()) satisfies { query: string; state: string }[];
const Pair = Type.Tuple([Type.Literal(1), Type.Object({ done: Type.Literal(true), tag: Type.Literal("a") })]);
defineTool({ description, parameters, returns: Pair, handler: async () => [1, { done: true, tag: "a" }] });
defineTool({ description, parameters, returns: Pair, handler: (_) => [1, { done: true, tag: "b" }] }); // refused

const withContext = defineTool({
  description,
  parameters,
  handler: (_, { context }: ToolCallContext<{ user: string }>) => context.user,
});

const zod = defineTool({
  description,
  parameters: z.object({ page: z.number().default(1), size: z.string().transform(Number) }),
  returns: z.string(),
  handler(input) {
    typeOf(input).is<{ page: number; size: number }>(true);
    return "";
  },
});
defineTool({ description, parameters: z.object({}), returns: z.string(), handler: () => 1 }); // refused

const json = defineTool({
  description,
  parameters: { type: "object", properties: { id: { type: "string" } } },
  handler: (input) => typeOf(input).is<Record<string, unknown>>(true),
});
const annotated = defineTool({
  description,
  parameters: { type: "object" },
  handler: (input: { id: string }) => input.id,
});
const typeBox1 = defineTool({
  description,
  parameters: Type1.Object({ id: Type1.String() }),
  handler: (input: Type1.Static<Type1.TObject<{ id: Type1.TString }>>) => input.id,
});

const plain = { description, tsSignature: "(id: string) => Promise<string>", handler: (id: string) => id };
export const tools: ToolSet = {
  typeBox,
  inferred,
  withContext,
  plain,
  inline: { description, tsSignature: "", handler: (id) => typeOf(id).is<unknown>(true) },
  space: { zod, json, annotated, typeBox1, inline: { description, tsSignature: "", handler: (id) => id } },
};
