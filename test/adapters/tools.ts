import { Type } from "@sinclair/typebox";
import { defineTool, image } from "../../src";

export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
export const PNG_URL = `data:image/png;base64,${PNG}`;

export const tool = (name, handler, extra = {}) =>
  defineTool({ name, description: `The ${name} tool.`, parameters: Type.Object({}), handler, ...extra });

export const screenshot = tool("screenshot", () => ({ page: image(PNG, "image/png") }));

/** A tool that needs approval for more than 100, and the amounts that it has paid. */
export function payments(needsApproval = ({ amount }) => amount > 100) {
  const paid = [];
  const parameters = Type.Object({ amount: Type.Number(), currency: Type.String({ default: "EUR" }) });
  return { paid, pay: tool("pay", ({ amount }) => paid.push(amount), { parameters, needsApproval }) };
}

/** A tool that aborts the conversation, and waits until its own signal tells it so. */
export function aborter() {
  const controller = new AbortController();
  const { promise: told, resolve } = Promise.withResolvers();
  const wait = tool("wait", (_input, { signal }) => {
    signal.addEventListener("abort", () => resolve(true));
    controller.abort();
    return told;
  });
  return { wait, told, signal: controller.signal };
}
