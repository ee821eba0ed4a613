import { type SchemaNode, withoutAliases } from "../schema/node";
import { verdictsOf } from "./memory";
import type { Test } from "./tests";
import { typeBoxTestFor } from "./typebox";

const tests = new WeakMap<SchemaNode, Test>();

export function accepts(node: SchemaNode, value: unknown): boolean {
  const known = verdictsOf(node);
  let verdict = known.get(value);
  if (verdict === undefined) {
    // A value that contains itself meets this verdict on the way round.
    known.set(value, false);
    verdict = (tests.get(node) ?? testFor(node))(value);
    known.set(value, verdict);
  }
  return verdict;
}

/** TypeBox's compiler takes the nodes that it can express, as it starts several times sooner than ajv. */
export function testFor(node: SchemaNode): Test {
  return tests.getOrInsertComputed(node, () => {
    const target = withoutAliases(node);
    const test = typeBoxTestFor(target, accepts) ?? loadAjv().ajvTestFor(target, accepts);
    const { refinements } = target;
    return refinements ? (value) => test(value) && refinements.every(({ check }) => check(value)) : test;
  });
}

function loadAjv(): typeof import("./ajv") {
  return require("./ajv");
}
