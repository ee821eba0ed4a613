import type { SchemaNode } from "../schema/node";
import { ValueNames } from "./unique-items";

let verdicts: Map<SchemaNode, Map<unknown, boolean>> | undefined;
let names: ValueNames | undefined;

/**
 * Within `work`, each value is checked against each node once. Without that, a recursive union or a value
 * that holds one part many times would take exponential time. Values must not change meanwhile.
 */
export function withVerdicts<Input, Result>(work: (input: Input) => Result, input: Input): Result {
  const outerVerdicts = verdicts;
  const outerNames = names;
  verdicts = names = undefined;
  try {
    return work(input);
  } finally {
    verdicts = outerVerdicts;
    names = outerNames;
  }
}

export function verdictsOf(node: SchemaNode): Map<unknown, boolean> {
  verdicts ??= new Map();
  return verdicts.getOrInsertComputed(node, newMap);
}

export function valueNames(): ValueNames {
  names ??= new ValueNames();
  return names;
}

function newMap(): Map<unknown, boolean> {
  return new Map();
}
