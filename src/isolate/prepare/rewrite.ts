import { type BlockStatement, type FunctionDeclaration, type Options, type Position, parse } from "acorn";
import { recursive, simple } from "acorn-walk";
import { NO_MODULES } from "../../wire/no-modules";
import { Edits } from "./edits";
import { giveResult } from "./result";

const OPTIONS: Options = { ecmaVersion: "latest", allowImportExportEverywhere: true };
const HEAD = "async function $(){";
const TAIL = "\n}";

/** Gives a function body that lacks a `return` its result, and rewrites what a body cannot hold. */
export function rewrite(code: string, defaultExport: string | undefined): string {
  const source = HEAD + code + TAIL;
  const block = parseBody(source);
  // The engine will say what is wrong with it.
  if (!block) return code;

  const edits = new Edits(source);
  if (code.includes("import")) replaceImports(block, edits);
  const ending = returns(block) ? "" : giveResult(block, defaultExport, edits);
  const body = edits.apply().slice(HEAD.length, -1) + ending;
  // The pump puts a statement before the body, after which a directive is none.
  const strict = block.body.some(
    (statement) => "directive" in statement && statement.directive === "use strict",
  );
  return strict ? `return(async function(){${body}})()` : body;
}

export function placeOfSyntaxError(code: string): Position | undefined {
  try {
    parse(HEAD + code + TAIL, OPTIONS);
  } catch (error) {
    return (error as { loc?: Position }).loc;
  }
}

function parseBody(source: string): BlockStatement | undefined {
  try {
    const { body } = parse(source, OPTIONS);
    return body.length === 1 ? (body[0] as FunctionDeclaration).body : undefined;
  } catch {
    return undefined;
  }
}

function returns(block: BlockStatement): boolean {
  let found = false;
  recursive(block, undefined, {
    Function() {},
    Expression() {},
    ReturnStatement() {
      found = true;
    },
  });
  return found;
}

function replaceImports(block: BlockStatement, edits: Edits): void {
  simple(block, {
    ImportExpression({ start }) {
      const reject = `Promise.reject.bind(Promise,Error(${JSON.stringify(NO_MODULES)}))`;
      edits.replace(start, start + "import".length, reject);
    },
    // For `if (import.meta.main) await main()`.
    MetaProperty({ meta, start, end }) {
      if (meta.name === "import") edits.replace(start, end, "Object({main:true})");
    },
  });
}
