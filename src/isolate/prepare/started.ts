import type { AnyNode, ExpressionStatement } from "acorn";
import type { Edits } from "./edits";
import { type EntryPoints, isFunction } from "./entry-point";

const CHAINS = /^(?:then|catch|finally)$/;

/** What the program's last value is passed through, if it leaves work running. */
export const FINISH = "$finish";

/** Which started call's value stands for the program's: the last of the highest rank. */
const Rank = { noResult: 0, asyncFunction: 1, main: 2 } as const;

/**
 * Keeps the promises that `statements` drop, since a run that ends drops their timers. Returns the code
 * that declares `FINISH`, which waits for them, or "" if there are none.
 */
export function keepStarted(
  statements: readonly ExpressionStatement[],
  entries: EntryPoints,
  edits: Edits,
): string {
  const names: string[] = [];
  let result = "";
  let best: number = Rank.asyncFunction;
  for (const { expression } of statements) {
    const voided = expression.type === "UnaryExpression" && expression.operator === "void";
    const rank = rankOf(voided ? expression.argument : expression, entries);
    if (rank === undefined) continue;
    const name = `$started${names.length}`;
    names.push(name);
    edits.replace(expression.start, expression.start + (voided ? "void".length : 0), `${name}=`);
    if (rank < best) continue;
    best = rank;
    result = `??${name}`;
  }
  if (names.length === 0) return "";
  return `;var ${names};function ${FINISH}(last){return Promise.all([last,${names}]).then(([last,${names}])=>last${result})}`;
}

/** Undefined unless `node` calls one of the program's functions or ends a chain of promises. */
function rankOf(node: AnyNode, entries: EntryPoints): number | undefined {
  if (node.type === "AwaitExpression") {
    return rankOf(node.argument, entries) === Rank.main ? Rank.main : undefined;
  }
  if (node.type !== "CallExpression") return undefined;
  const { callee } = node;
  if (callee.type === "MemberExpression") {
    const chained = callee.property.type === "Identifier" && CHAINS.test(callee.property.name);
    return chained ? (rankOf(callee.object, entries) ?? Rank.noResult) : undefined;
  }
  if (callee.type === "Identifier" && callee.name === "main") return Rank.main;
  const called = isFunction(callee)
    ? callee
    : callee.type === "Identifier" && entries.functionNamed(callee.name);
  if (!called) return undefined;
  return called.async ? Rank.asyncFunction : Rank.noResult;
}
