import { Type } from "@sinclair/typebox";
import { defineTool } from "bun-codemode";

const celsius: Record<string, number> = { Oslo: 4, Lima: 19, Cairo: 27 };

export const get_weather = defineTool({
  description: "The weather in a city. The figures are made up.",
  parameters: Type.Object({ city: Type.String() }),
  returns: Type.Object({ city: Type.String(), celsius: Type.Number() }),
  handler: ({ city }) => ({ city, celsius: celsius[city] ?? 15 }),
});
