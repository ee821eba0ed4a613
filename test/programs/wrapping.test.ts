import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { backends } from "../support/backends";
import { sandboxes } from "../support/sandbox";

const AsyncFunction = (async () => {}).constructor;

/** Text that looks like what preparing a program watches for. */
const decoy = fc.constantFrom(
  "return 9",
  "}",
  "{",
  "} return {",
  "```js",
  "import(x)",
  "export default 1",
  "use strict",
  "f<T>(x)",
  "main()",
  "é😀",
);
const { expression, statement } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(
      "1",
      "n",
      "n++",
      "await echo(n)",
      "null",
      "-0",
      "typeof (function () { return this })()",
      "({ return: 3 }).return",
    ),
    decoy.map((text) => JSON.stringify(text)),
    decoy.map((text) => `String.raw\`\n${text.replaceAll("`", "\\`")}\n\``),
    decoy.map((text) => `/${RegExp.escape(text)}|return/.source`),
    fc
      .tuple(tie("expression"), fc.constantFrom("+", "<", " >", "&&", ","), tie("expression"))
      .map(([a, op, b]) => `((${a}) ${op} (${b}))`),
    tie("expression").map((inner) => `[${inner}, { n }]`),
    tie("statement").map((inner) => `await (async () => { ${inner} })()`),
  ),
  statement: fc.oneof(
    { maxDepth: 3 },
    tie("expression").map((value) => `await echo(${value});`),
    tie("expression").map((value) => `return ${value};`),
    tie("expression").map((value) => `throw new Error(String(${value}));`),
    fc.constantFrom("return\n5;", "n += 2;", ";", "{ function main() { return echo('main') } }"),
    decoy.map((text) => `{ /* ${text} */ // ${text}\n}`),
    fc
      .tuple(tie("expression"), tie("statement"), tie("statement"))
      .map(([test, a, b]) => `{ if (${test}) { ${a} } else { ${b} } }`),
    fc
      .tuple(tie("expression"), tie("expression"))
      .map(([test, value]) => `if (${test}) return ${value}; else n--;`),
    fc
      .tuple(tie("statement"), tie("statement"), tie("statement"))
      .map(([a, b, c]) => `try { ${a} } catch { ${b} } finally { ${c} }`),
    tie("statement").map((inner) => `for (let i = 0; i < 2; i++) { ${inner} }`),
    tie("statement").map((inner) => `switch (n) { case 0: ${inner} default: n++ }`),
  ),
}));

/** Each has a top-level `return`, or ends in a declaration, so there is no last expression to give. */
const body = fc
  .tuple(
    fc.constantFrom("", '"use strict";'),
    fc.array(statement, { maxLength: 4 }),
    fc.oneof(
      expression.map((value) => `return ${value} // end`),
      fc.constant("let end"),
    ),
    fc.constantFrom("\n", "\r\n", " "),
  )
  .map(([directive, statements, end, gap]) => ({
    directive,
    rest: ["let n = 0;", ...statements, end].join(gap),
  }));

async function reference(code) {
  const calls = [];
  const echo = async (value) => {
    calls.push(value);
    return value;
  };
  try {
    return { result: await AsyncFunction("echo", code)(echo), calls };
  } catch (error) {
    return { thrown: error.message, calls };
  }
}

describe.each(backends)("%s", (backend) => {
  const tool = sandboxes(backend)();

  test.each([
    ["as it is", (directive, rest) => directive + rest],
    ["in a fence", (directive, rest) => `The program:\n\`\`\`js\n${directive}${rest}\n\`\`\`\n`],
    ["with a syntax tree", (directive, rest) => `${directive}/* import( */${rest}`],
    ["in an arrow", (directive, rest) => `async () => {${directive}${rest}\n}`],
    ["in main", (directive, rest) => `async function main() {${directive}${rest}\n}`],
    [
      "in a TypeScript main",
      (directive, rest) => `async function main(): Promise<unknown> {${directive}${rest}\n}\nmain()`,
    ],
    ["as TypeScript", (directive, rest) => `${directive}type T = 1;${rest}`],
  ])(
    "a valid function body does the same %s",
    async (_, wrap) => {
      const property = fc.asyncProperty(body, async ({ directive, rest }) => {
        const { result, error, toolCalls } = await tool.run(wrap(directive, rest));
        const calls = toolCalls.map(({ args }) => args[0]);
        expect({ result, thrown: error?.message, calls }).toEqual(await reference(directive + rest));
      });
      await fc.assert(property, { seed: 20270103, numRuns: 120 });
    },
    60_000,
  );
});
