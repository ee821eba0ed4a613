import type {
  BlockStatement,
  Expression,
  ExpressionStatement,
  Function as FunctionNode,
  Statement,
} from "acorn";
import type { Edits } from "./edits";
import { type EntryPoints, isFunction, wantsTools } from "./entry-point";
import { FINISH, keepStarted } from "./started";

const SETS_TIMER = /^set(?:Timeout|Interval)$/;

/** Makes a program with no `return` give what its author meant it to. Returns the code to put after it. */
export function giveResult(block: BlockStatement, entries: EntryPoints, edits: Edits): string {
  const { entry } = entries;
  if (entry !== undefined) {
    return `;return typeof ${entry}==="function"?${entry}${argumentsFor(entries.functionBehind(entry))}:${entry}`;
  }

  const last = lastOf(block.body);
  if (last?.type === "BlockStatement" && returnAsObject(last, edits)) return "";
  const earlier = block.body.filter((statement) => statement !== last).flatMap(finalExpressions);
  const declarations = keepStarted(block, earlier, entries, edits);
  const [open, close] = declarations ? [`${FINISH}((`, "))"] : ["", ""];

  for (const statement of finalExpressions(last)) {
    const { expression } = statement;
    // `state.rows = await list()` is how a program keeps data out of the reply.
    if (expression.type === "AssignmentExpression" && expression.left.type === "MemberExpression") continue;
    const value = meantValue(statement);
    // A timer's id would pass for an answer.
    if (SETS_TIMER.test(calleeOf(value) ?? "")) continue;
    const uncalled = isFunction(value)
      ? value
      : value.type === "Identifier" && entries.functionNamed(value.name);
    edits.replace(statement.start, statement.start, "return ");
    if (value !== expression) edits.replace(expression.start, expression.start + "void".length, "0,");
    if (uncalled) edits.wrap(value, `${open}(`, `)${argumentsFor(uncalled)}${close}`);
    else edits.wrap(value, open, close);
  }
  return declarations && `${declarations};return ${FINISH}()`;
}

function argumentsFor(entry: FunctionNode | undefined): string {
  return wantsTools(entry) ? "(globalThis)" : "()";
}

/** Function declarations are hoisted, so they may follow the last thing that runs. */
function lastOf(statements: readonly Statement[]): Statement | undefined {
  return statements.findLast(({ type }) => type !== "EmptyStatement" && type !== "FunctionDeclaration");
}

/** The expression statements after which nothing else runs, but for a `finally`. */
function finalExpressions(statement: Statement | null | undefined): ExpressionStatement[] {
  switch (statement?.type) {
    case "ExpressionStatement":
      return statement.directive === "use strict" ? [] : [statement];
    case "BlockStatement":
      return finalExpressions(lastOf(statement.body));
    case "IfStatement":
      return [statement.consequent, statement.alternate].flatMap(finalExpressions);
    case "TryStatement":
      return [statement.block, statement.handler?.body].flatMap(finalExpressions);
    default:
      return [];
  }
}

/** `void main()` only quiets a linter. */
function meantValue({ expression }: ExpressionStatement): Expression {
  const voided = expression.type === "UnaryExpression" && expression.operator === "void";
  return voided && expression.argument.type === "CallExpression" ? expression.argument : expression;
}

function calleeOf(call: Expression): string | undefined {
  return call.type === "CallExpression" && call.callee.type === "Identifier" ? call.callee.name : undefined;
}

/** `{ total }` and `{ total: 1 }` parse as blocks. */
function returnAsObject(block: BlockStatement, edits: Edits): boolean {
  let inner: Statement | undefined = block;
  let labelled = false;
  while (inner?.type === "LabeledStatement" || (inner?.type === "BlockStatement" && inner.body.length <= 1)) {
    if (inner.type === "BlockStatement" && inner !== block && !labelled) return false;
    labelled = inner.type === "LabeledStatement";
    inner = inner.type === "LabeledStatement" ? inner.body : inner.body[0];
  }
  if (inner) {
    if (inner.type !== "ExpressionStatement") return false;
    const { expression } = inner;
    const members = expression.type === "SequenceExpression" ? expression.expressions : [expression];
    if (!members.slice(labelled ? 1 : 0).every(({ type }) => type === "Identifier")) return false;
    edits.dropSemicolon(inner);
  }
  edits.replace(block.start, block.start, "return");
  return true;
}
