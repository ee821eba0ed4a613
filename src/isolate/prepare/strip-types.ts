export interface Fault {
  message: string;
  /** An index into the source, which is past its end if the source stops too soon. Missing if unknown. */
  at: number | undefined;
}

/** As parameters, these names are left alone. The brackets make a stray `}` an error at the next token. */
const HEAD = "(require,module,exports,process,__dirname,__filename)=>[async function(){";
const TAIL = "\n}]";

// The "bun" target would escape non-ASCII text, even in `String.raw` and in regular expressions.
const transpiler = new Bun.Transpiler({
  loader: "ts",
  target: "browser",
  deadCodeElimination: false,
  logLevel: "error",
});

/**
 * A function body without its types, laid out anew. No import statement parses inside a function,
 * so nothing is resolved and no macro can be named.
 */
export function stripTypes(source: string): string | Fault {
  const wrapped = HEAD + source + TAIL;
  let output: string;
  try {
    output = transpiler.transformSync(wrapped);
  } catch (thrown) {
    const { message, position } = (
      thrown instanceof AggregateError ? thrown.errors[0] : thrown
    ) as BuildMessage;
    const before = position && Buffer.from(wrapped).toString("utf8", 0, position.offset);
    return { message, at: before ? before.length - HEAD.length : undefined };
  }
  // The transpiler imports helpers for these two.
  if (output.startsWith("import")) {
    const at = source.search(/@[\w$]|\busing\s+[\w$]+\s*[=:]/);
    return { message: "Decorators and `using` are not supported here", at: at < 0 ? undefined : at };
  }
  return output.slice(output.indexOf("{") + 1, output.lastIndexOf("}"));
}
