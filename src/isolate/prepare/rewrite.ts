import {
  type BlockStatement,
  type FunctionDeclaration,
  type Function as FunctionNode,
  type Options,
  type Position,
  type Program,
  parse,
} from "acorn";
import { findNodeAround, recursive, simple } from "acorn-walk";
import { NO_MODULES } from "../../wire/no-modules";
import { MAYBE_IMPORT } from "../as-written";
import { Edits } from "./edits";
import { EntryPoints } from "./entry-point";
import { outlineOf } from "./outline";
import { giveResult } from "./result";
import { readsEmptyState } from "./var-state";

interface Tree {
  block: BlockStatement;
  entries: EntryPoints;
}

const OPTIONS: Options = { ecmaVersion: "latest", allowImportExportEverywhere: true };
const HEAD = "async function $(){";
const TAIL = "\n}";

/** Gives a function body that lacks a `return` its result, and rewrites what a body cannot hold. */
export function rewrite(code: string, defaultExport: string | undefined): string {
  const source = HEAD + code + TAIL;
  const hasImport = MAYBE_IMPORT.test(code);
  const tree = (!hasImport && treeOfOutline(code, defaultExport)) || treeOf(source, defaultExport);
  // The engine will say what is wrong with it.
  if (!tree) return code;

  const { block, entries } = tree;
  const edits = new Edits(source);
  if (hasImport) replaceImports(block, edits);
  const ending = returns(block) ? "" : giveResult(block, entries, edits);
  return edits.apply().slice(HEAD.length, -1) + ending;
}

export function hidesState(code: string): boolean {
  const source = HEAD + code + TAIL;
  const tree = treeOf(source, undefined);
  return tree !== undefined && readsEmptyState(tree.block, source);
}

export function placeOfSyntaxError(code: string): Position | undefined {
  try {
    parse(HEAD + code + TAIL, OPTIONS);
    return undefined;
  } catch (error) {
    return (error as { loc?: Position }).loc;
  }
}

function treeOf(source: string, defaultExport: string | undefined): Tree | undefined {
  let statements: Program["body"];
  try {
    statements = parse(source, OPTIONS).body;
  } catch {
    return undefined;
  }
  if (statements.length > 1) return undefined;
  const block = (statements[0] as FunctionDeclaration).body;
  return { block, entries: new EntryPoints(block, defaultExport) };
}

/** Undefined unless it is sure to lead to the same result as the whole tree. */
function treeOfOutline(code: string, defaultExport: string | undefined): Tree | undefined {
  const outline = outlineOf(code);
  const tree = outline && treeOf(HEAD + outline.code + TAIL, defaultExport);
  if (!tree) return undefined;
  const brace = HEAD.length + outline.at;
  const owner = findNodeAround(tree.block, brace + 1, "Function")?.node as FunctionNode | undefined;
  if (owner?.body.start !== brace || owner.body.type !== "BlockStatement") return undefined;
  return tree.entries.candidates.some((name) => outline.hidden.includes(name)) ? undefined : tree;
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
