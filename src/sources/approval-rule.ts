import type { NeedsApproval } from "../tools/types";

interface Annotated {
  name: string;
  annotations?: Record<string, unknown> | undefined;
}

/** All tools or none, those that may destroy data, those named, or those that a function picks. */
export type ApprovalRule<Info> =
  boolean | "destructive" | readonly string[] | ((tool: Info) => NeedsApproval);

/** Throws for a name that is no tool's, since a slip there would let the real tool run unasked. */
export function approvalsFor<Info extends Annotated>(
  tools: readonly Info[],
  rule: ApprovalRule<Info> = false,
): (tool: Info) => NeedsApproval {
  if (typeof rule === "function") return rule;
  if (typeof rule === "boolean") return () => rule;
  // As in the protocol, a tool that says nothing is taken to be destructive.
  if (rule === "destructive") {
    return ({ annotations }) => annotations?.readOnlyHint !== true && annotations?.destructiveHint !== false;
  }
  if (!Array.isArray(rule)) {
    throw new TypeError(
      'needsApproval must be a boolean, "destructive", an array of tool names or a function.',
    );
  }
  const named = new Set<string>(rule);
  const known = new Set(tools.map((tool) => tool.name));
  const [unknown] = named.difference(known);
  if (unknown !== undefined) {
    const some = [...known].slice(0, 40).join(", ") + (known.size > 40 ? ", ..." : "");
    throw new TypeError(
      `needsApproval names ${JSON.stringify(unknown)}, which is not one of the tools: ${some}`,
    );
  }
  return (tool) => named.has(tool.name);
}
