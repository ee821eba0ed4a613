import type { AnyNode, BlockStatement, Function as FunctionNode, Identifier, Statement } from "acorn";
import { recursive, simple } from "acorn-walk";
import { TOOL_HOLDERS } from "../../wire/tool-holders";

export function isFunction(node: AnyNode | null | undefined): node is AnyNode & FunctionNode {
  return node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression";
}

/** `async ({ search }) => …` and `async (tools) => …` expect to be handed the tools. */
export function wantsTools(entry: FunctionNode | undefined): boolean {
  const first = entry?.params[0];
  return first?.type === "ObjectPattern" || (first?.type === "Identifier" && TOOL_HOLDERS.has(first.name));
}

function needsArguments(entry: FunctionNode | undefined): boolean {
  const others = entry?.params.slice(wantsTools(entry) ? 1 : 0) ?? [];
  return others.some(({ type }) => type !== "AssignmentPattern" && type !== "RestElement");
}

/** The program's top-level functions, and which of them it leaves for us to call. */
export class EntryPoints {
  /** The functions that were looked at, and that nothing uses. Hiding a use of one changes `entry`. */
  readonly candidates: string[] = [];
  /** What to call, if it is a function, for the program's result. */
  readonly entry: string | undefined;
  readonly #block: BlockStatement;
  readonly #values = new Map<string, AnyNode | null | undefined>();

  constructor(block: BlockStatement, defaultExport: string | undefined) {
    this.#block = block;
    for (const statement of block.body) {
      if (statement.type === "FunctionDeclaration") this.#values.set(statement.id.name, statement);
      if (statement.type !== "VariableDeclaration") continue;
      for (const { id, init } of statement.declarations) {
        if (id.type === "Identifier") this.#values.set(id.name, init);
      }
    }
    const name = defaultExport ?? (this.functionNamed("main") && "main");
    this.entry = name === undefined ? this.#loneFunction() : this.#ifUnused(name);
  }

  functionNamed(name: string): FunctionNode | undefined {
    const value = this.#values.get(name);
    return value?.type === "FunctionDeclaration" || isFunction(value) ? value : undefined;
  }

  /** Also looks through `export default run`. */
  functionBehind(name: string): FunctionNode | undefined {
    const value = this.#values.get(name);
    return this.functionNamed(value?.type === "Identifier" ? value.name : name);
  }

  #ifUnused(name: string): string | undefined {
    const value = this.#values.get(name);
    // In `export default run`, the mention of `run` is no use of it.
    const alias = value?.type === "Identifier" && this.functionNamed(value.name) ? value : undefined;
    const target = alias?.name ?? name;
    const used = this.#usedFunctions(alias);
    const unused = used.has(target) ? this.#unusedCallers(target) : new Set([target]);
    if (!unused) return undefined;
    this.candidates.push(...unused);
    const [outermost, other] = [...unused].filter(
      (caller) => this.functionNamed(caller) && !used.has(caller),
    );
    // Called here, it would lack the arguments that its caller passes.
    const lacksArguments = needsArguments(this.functionNamed(target)) && this.#isGivenArguments(target);
    if (!used.has(target) || outermost === undefined || !lacksArguments) return name;
    return other === undefined && !needsArguments(this.functionNamed(outermost)) ? outermost : undefined;
  }

  /** Any mention but a call with none may pass some, as `ids.map(main)` does. */
  #isGivenArguments(name: string): boolean {
    let others = 0;
    simple(this.#block, {
      Identifier(node) {
        if (node.name === name) others++;
      },
      CallExpression({ callee, arguments: given }) {
        if (callee.type === "Identifier" && callee.name === name && given.length === 0) others--;
      },
    });
    return others > 0;
  }

  /** The names that lead to `target`, unless code outside the top-level functions mentions one of them. */
  #unusedCallers(target: string): Set<string> | undefined {
    const mentions: Identifier[] = [];
    simple(this.#block, { Identifier: (node) => mentions.push(node) });
    // `eval` can call anything.
    const callers = new Set([target, "eval"]);
    for (const callee of callers) {
      for (const { start } of mentions.filter(({ name }) => name === callee)) {
        const owner = this.#values.keys().find((name) => {
          const own = this.functionNamed(name);
          return own && own.start <= start && start < own.end;
        });
        if (owner === undefined) return undefined;
        callers.add(owner);
      }
    }
    return callers;
  }

  /** In a program that otherwise does nothing, the one function that nothing calls. */
  #loneFunction(): string | undefined {
    if (!this.#block.body.every(isInert)) return undefined;
    const used = this.#usedFunctions(undefined);
    for (const name of this.#values.keys()) {
      if (this.functionNamed(name) && !used.has(name)) this.candidates.push(name);
    }
    const [name, other] = this.candidates;
    if (name === undefined || other !== undefined) return undefined;
    return this.functionNamed(name)?.params.every(({ type }) => type === "AssignmentPattern")
      ? name
      : undefined;
  }

  /** The names mentioned outside their own definition, leaving out those of inner variables. */
  #usedFunctions(ignored: AnyNode | undefined): Set<string> {
    const used = new Set<string>();
    for (const statement of this.#block.body) {
      const inner = new Set<string>();
      const mentioned = new Set<string>();
      simple(statement, {
        Identifier: (node) => {
          const own = this.#values.get(node.name);
          const recursion = own && own.start <= node.start && node.end <= own.end;
          if (node !== ignored && !recursion) mentioned.add(node.name);
        },
        VariableDeclarator: ({ id, init }) => {
          if (id.type === "Identifier" && !isFunction(init) && this.#values.get(id.name) !== init)
            inner.add(id.name);
        },
      });
      for (const name of mentioned.difference(inner)) used.add(name);
    }
    return used;
  }
}

function isInert(statement: Statement): boolean {
  if (statement.type === "ExpressionStatement") return statement.directive !== undefined;
  if (!/Declaration$|^Empty/.test(statement.type)) return false;
  let acts = false;
  const act = (): void => {
    acts = true;
  };
  recursive(statement, undefined, {
    Function() {},
    AwaitExpression: act,
    CallExpression(call, state, walk) {
      if (
        !isBuiltin(call.callee) ||
        call.arguments.some(takesNoCallback(call.callee) ? isFunction : mayBeCallback)
      )
        act();
      for (const part of [call.callee, ...call.arguments]) walk(part, state);
    },
  });
  return !acts;
}

/** Such as `Object.keys` and `String`, but not a method of what they give. */
function takesNoCallback(callee: AnyNode): boolean {
  if (callee.type !== "MemberExpression") return true;
  const isGroupBy = callee.property.type === "Identifier" && callee.property.name === "groupBy";
  return callee.object.type === "Identifier" && !isGroupBy;
}

function mayBeCallback(node: AnyNode): boolean {
  return isFunction(node) || node.type === "Identifier" || node.type === "MemberExpression";
}

/** Such as `Date.now` and `new Date().toISOString`, with which a constant is worked out. */
function isBuiltin(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return isBuiltin(node.object);
  if (node.type === "CallExpression" || node.type === "NewExpression") return isBuiltin(node.callee);
  return node.type === "Identifier" && /^(?:Date|Math|JSON|Object|Number|String)$/.test(node.name);
}
