import { inspect } from "node:util";
import type { ClientCapabilities } from "@modelcontextprotocol/server";
import type { ApprovalRequest, Approver } from "../../code-mode/types";

const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null };

/** An empty capability means forms, from before there were other modes. */
export function showsForms(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  return Boolean(modes && (modes.form || !modes.url));
}

/** Shows all of the input, since all of it runs. Characters that hide or reorder text are spelt out. */
export function describeCall({ tool, input }: Pick<ApprovalRequest, "tool" | "input">): string {
  return `Allow ${tool} to run with this input?\n\n${inspect(input, IN_FULL)}`.replace(
    /[\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** A form with no fields: accepting it is the approval. */
export function questionFor(request: ApprovalRequest) {
  return { message: describeCall(request), requestedSchema: { type: "object" as const, properties: {} } };
}

export const refuseWithoutElicitation: Approver = () => {
  throw new Error("this MCP client cannot ask its user, as it does not support elicitation");
};
