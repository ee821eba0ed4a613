import { apply, join, setPrototypeOf } from "./builtins";

const NODES_JOINED_AT_ONCE = 1024;

export interface NodeList {
  add(node: string): void;
  /** Each node, with a comma before it. */
  text(): string;
}

/** Text that is added up node by node would keep every piece, in many times the memory. */
export function nodeList(): NodeList {
  const nodes: string[] = setPrototypeOf([], null);
  let joined = "";
  function text(): string {
    if (nodes.length > 0) joined += `,${apply(join, nodes, [","])}`;
    nodes.length = 0;
    return joined;
  }
  return {
    add(node) {
      nodes[nodes.length] = node;
      if (nodes.length === NODES_JOINED_AT_ONCE) text();
    },
    text,
  };
}
