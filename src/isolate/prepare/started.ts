import type { AnyNode, ExpressionStatement } from "acorn";
import { recursive } from "acorn-walk";
import type { Edits } from "./edits";
import { type EntryPoints, isFunction } from "./entry-point";

const CHAINS = /^(?:then|catch|finally)$/;

/** What the program's last value is passed through, if it leaves work running. */
export const FINISH = "$finish";

type Work = "main" | "asyncIife" | "other";

/**
 * Keeps the promises that `statements` drop, since a run that ends drops their timers. Returns the code
 * that declares `FINISH`, which waits for them if it is given no value, or "" if there are none.
 */
export function keepStarted(
  program: AnyNode,
  statements: readonly ExpressionStatement[],
  entries: EntryPoints,
  edits: Edits,
): string {
  const calls = statements.flatMap(({ expression }, index) => {
    const voided = expression.type === "UnaryExpression" && expression.operator === "void";
    const work = workOf(voided ? expression.argument : expression, entries);
    return work ? [{ work, voided, start: expression.start, name: `$started${index}` }] : [];
  });
  // What runs beside `main`, or beside something that the program awaits, is background and may never end.
  const mains = calls.filter(({ work }) => work === "main");
  const lastAwait = lastAwaitIn(program);
  const kept = mains.length > 0 ? mains : calls.filter(({ start }) => start > lastAwait);
  if (kept.length === 0) return "";

  for (const { start, voided, name } of kept) {
    edits.replace(start, start + (voided ? "void".length : 0), `${name}=`);
  }
  const names = kept.map(({ name }) => name);
  const waits = names.map((name) => `await ${name};`).join("");
  const result = kept.findLast(({ work }) => work !== "other")?.name ?? "";
  return `;var ${names};async function ${FINISH}(last){if(last!==void 0)return last;${waits}return ${result}}`;
}

/** Undefined unless `node` calls one of the program's functions or ends a chain of promises. */
function workOf(node: AnyNode, entries: EntryPoints): Work | undefined {
  if (node.type === "AwaitExpression") return workOf(node.argument, entries) === "main" ? "main" : undefined;
  if (node.type !== "CallExpression") return undefined;
  const { callee } = node;
  if (callee.type === "MemberExpression") {
    const chained = callee.property.type === "Identifier" && CHAINS.test(callee.property.name);
    return chained ? (workOf(callee.object, entries) ?? "other") : undefined;
  }
  if (isFunction(callee)) return callee.async ? "asyncIife" : "other";
  if (callee.type !== "Identifier") return undefined;
  return callee.name === "main" ? "main" : entries.functionNamed(callee.name) && "other";
}

function lastAwaitIn(program: AnyNode): number {
  let last = -1;
  recursive(program, undefined, {
    Function() {},
    AwaitExpression({ start }) {
      last = Math.max(last, start);
    },
  });
  return last;
}
