import type { AnyNode, BlockStatement } from "acorn";
import { ancestor } from "acorn-walk";
import { isFunction } from "./entry-point";

const STARTS_WITH_STATE = /^[\s(]*(?:typeof\s+)?state(?![\w$])/;

/** `var state = state || {}` reads the new, empty variable, so the session's data would seem to be gone. */
export function readsEmptyState(block: BlockStatement, source: string): boolean {
  // After a parameter or an assignment of that name, the variable is not empty.
  const bound = new Set<AnyNode | undefined>();
  let found = false;
  ancestor(block, {
    Pattern(node, _, path) {
      if (node.type !== "Identifier" || node.name !== "state") return;
      const binder = path.findLast(
        ({ type }) => !/Pattern$|^(?:Identifier|Property|RestElement|VariableDeclarator)$/.test(type),
      );
      // These make another variable, in a block of its own.
      if (binder?.type === "CatchClause" || (binder?.type === "VariableDeclaration" && binder.kind !== "var"))
        return;
      const scope = path.findLast((outer) => outer.type === "FunctionDeclaration" || isFunction(outer));
      const [declaration, declarator] = path.slice(-3);
      const isVar = declaration?.type === "VariableDeclaration" && declaration.kind === "var";
      const init = isVar && declarator?.type === "VariableDeclarator" && declarator.init;
      if (init && !bound.has(scope) && STARTS_WITH_STATE.test(source.slice(init.start, init.end)))
        found ||= !isFunction(init);
      bound.add(scope);
    },
  });
  return found;
}
