import { type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

interface Paths {
  /** Where a number stays as it is written. */
  isText(path: JSONPath): boolean;
  /** Where a key given twice is refused. The rest of the file may be another app's. */
  isRead(path: JSONPath): boolean;
}

/**
 * Parses JSON with comments and trailing commas.
 * An error gives the place but never the text: it may be a secret.
 */
export function parseJsonc(text: string, file: string, { isText, isRead }: Paths): unknown {
  function refuse(offset: number, problem: string): never {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new SyntaxError(`${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${problem}.`);
  }

  function dataOf(node: Node, path: JSONPath): unknown {
    if (node.type === "number" && isText(path)) return text.slice(node.offset, node.offset + node.length);
    if (node.type === "array") return node.children?.map((item, index) => dataOf(item, [...path, index]));
    if (node.type !== "object") return node.value;
    const fields = new Map<string, unknown>();
    for (const property of node.children ?? []) {
      const [key, value] = property.children as [Node, Node];
      // Repeating "//" is how comments are written in plain JSON.
      if (isComment(key.value)) continue;
      const place = [...path, key.value];
      if (fields.has(key.value) && isRead(place))
        refuse(key.offset, `${JSON.stringify(key.value)} is given twice`);
      fields.set(key.value, dataOf(value, place));
    }
    return Object.fromEntries(fields);
  }

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) refuse(first.offset, `not valid JSON: ${explain(first, text)}`);
  return tree && dataOf(tree, []);
}

function isComment(key: string): boolean {
  return key.startsWith("//") || key === "_comment" || key === "$comment";
}

function explain({ error, offset }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  if (code === "InvalidEscapeCharacter") return "write each backslash in a string as \\\\";
  if (code !== "InvalidSymbol") return code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  return /\s/.test(text.charAt(offset))
    ? "replace this no-break or other special space with a plain one"
    : "unexpected text; names and strings need straight double quotes";
}
