import { nodesLeadingTo } from "../schema/graph";
import type { SchemaNode } from "../schema/node";
import { BranchRanking } from "./branch-ranking";
import { mismatch, type Problem } from "./outcome";
import { rewriteChildren } from "./rewrite";
import { accepts } from "./validator";

export class DecodeFailure {
  readonly problem: Problem;

  constructor(problem: Problem) {
    this.problem = problem;
  }
}

/** Gives a function that runs a schema's transforms over a valid value, innermost first, or nothing if it has none. */
export function decoderFor(root: SchemaNode): ((value: unknown) => unknown) | undefined {
  const relevant = nodesLeadingTo(root, (node) => node.decode !== undefined);
  if (relevant.size === 0) return undefined;

  return (input) => {
    const path: PropertyKey[] = [];
    const decoded = new Map<SchemaNode, Map<unknown, unknown>>();
    const ranking = new BranchRanking();
    const made = new Set<unknown>();

    /** Of a union, the branch is chosen as it is for defaults. */
    const partsFor = ({ allOf = [], anyOf, oneOf }: SchemaNode, sent: unknown): SchemaNode[] => {
      const branches = [anyOf, oneOf].map(
        (list) =>
          list &&
          ranking
            .order(list, sent)
            .flat()
            .find((branch) => accepts(branch, sent)),
      );
      return [...allOf, ...branches].filter(
        (part): part is SchemaNode => part !== undefined && relevant.has(part),
      );
    };
    const replaces = (node: SchemaNode, sent: unknown): boolean =>
      node.decode !== undefined || partsFor(node, sent).some((part) => replaces(part, sent));

    /** `sent` picks the branch of a union, as another part of an intersection may have decoded `value` in part. */
    const decode = (node: SchemaNode, value: unknown, sent: unknown): unknown => {
      if (!relevant.has(node)) return value;
      if (typeof value !== "object") return decodeAnew(node, value, sent);
      return decoded
        .getOrInsertComputed(node, () => new Map())
        .getOrInsertComputed(value, () => decodeAnew(node, value, sent));
    };

    const decodeAnew = (node: SchemaNode, value: unknown, sent: unknown): unknown => {
      let result = rewriteChildren(node, value, (child, held, key) => {
        // Two parts of an intersection may list the same field.
        if (
          held !== Object(sent)[key] &&
          (Object(held) !== held || made.has(held)) &&
          replaces(child, Object(sent)[key])
        )
          return held;
        path.push(key);
        const next = decode(child, held, Object(sent)[key]);
        path.pop();
        return next;
      });
      if (made.has(value)) made.add(result);
      for (const part of partsFor(node, sent)) result = decode(part, result, sent);
      try {
        if (!node.decode) return result;
        result = node.decode(result);
        if (Object(result) === result) made.add(result);
        return result;
      } catch (error) {
        const reason = error instanceof Error ? error.message : String(error);
        throw new DecodeFailure(mismatch([...path], `a value that can be decoded (${reason})`, sent));
      }
    };
    return decode(root, input, input);
  };
}
