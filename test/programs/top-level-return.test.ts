import { expect, test } from "bun:test";
import { parse } from "acorn";
import { recursive } from "acorn-walk";
import * as fc from "fast-check";
import { hasTopLevelReturn } from "../../src/isolate/top-level-return";

/** Undefined if `code` is no function body. */
function parserFindsReturn(code) {
  let program;
  try {
    program = parse(`async function f(){${code}\n}`, { ecmaVersion: "latest" });
  } catch {
    return undefined;
  }
  if (program.body.length > 1) return undefined;
  let found = false;
  recursive(program.body[0].body, undefined, { Function() {}, ReturnStatement: () => (found = true) });
  return found;
}

test.each([
  "return",
  "const a = (b + c) / 2 / d[0] / e.in; return a",
  "const s = t.replace(/[/'\"{]+\\//g, ''); return s",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the text of a program
  "const s = `a${b.map((c) => `${c}'`)}\\`{`; return s",
  "// it's {\n/* \" ( */ return 1",
  "try { if (a) { for await (const b of c) { return b } } } catch (e) { log(e) }",
  "if (a) /* yes */ { log(1) } else // no\n { return 2 }",
  "switch (a) { case 1: return 2 }",
  "if (a) /}/.test(b); p.catch(f) / 2; return 1",
  "const 名前 = { return: 1 }; return 名前",
])("finds the return in %j", (code) => {
  expect(parserFindsReturn(code)).toBe(true);
  expect(hasTopLevelReturn(code)).toBe(true);
});

test.each([
  "a.return(); a?.\nreturn; a./**/return",
  "$return + return$ + éreturn + returné + \\u{61}return",
  "({ if(a) { return 1 }, catch(b) { return 2 } })",
  "class A extends b.try { if() { return 1 } }",
  "let a\n/;return;/",
  "a: for (;;) break a\n/;return;/",
  "{}\n/;return;/",
  "[.../;return;/.source]",
  "for await (a of b) /;return;/",
  "for /**/ await /**/ (a of b) /;return;/",
  "let x = 1.\ntypeof /;return;/",
  "a1.return; 1..return; 1.5.return; é1.return",
  "a++ / 2; '/;return;'",
  "a <!-- return\n--> return",
])("is not misled by %j", (code) => {
  expect(parserFindsReturn(code)).toBe(false);
  expect(hasTopLevelReturn(code)).toBe(false);
});

test("never finds a return that a parser does not", async () => {
  const pieces = [
    ...["return", "return", " return ", ";return;", "/;return;/", "';return;'", "`;return;`", "/'/", "/[/]/"],
    ...[
      "a",
      "a",
      "a.",
      "1",
      "1.",
      "of ",
      "await ",
      "typeof ",
      "let a",
      "in ",
      "if",
      "try",
      "else ",
      "do ",
      "é",
    ],
    ...["(", ")", "{", "}", "[", "]", "(a)", "{}", "if(a)", "for(;;)", "()=>", "function f()", "`${", "}`"],
    ...[
      "/",
      "/",
      "'",
      '"',
      "`",
      "\\",
      "//",
      "/*",
      "*/",
      "/**/",
      "\n",
      "\n",
      " ",
      ";",
      ":",
      "++",
      "+",
      "=",
      ",",
    ],
  ];
  const programs = await fc.sample(fc.array(fc.constantFrom(...pieces), { minLength: 2, maxLength: 7 }), {
    seed: 1,
    numRuns: 60_000,
  });
  const verdicts = programs
    .map((parts) => parts.join(""))
    .filter(hasTopLevelReturn)
    .map((code) => ({ code, found: parserFindsReturn(code) }));
  expect(verdicts.filter(({ found }) => found === false)).toEqual([]);
  expect(verdicts.filter(({ found }) => found).length).toBeGreaterThan(500);
});
