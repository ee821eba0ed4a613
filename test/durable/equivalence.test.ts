import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { backends } from "../support/backends";
import { sandboxes } from "../support/sandbox";
import { bank, database, decide } from "./support";

const db = database("SQLite");
const isApproved = ({ input }) => input[0] % 3 !== 0;

// Each expression gives a promise of a number, and logs only what does not depend on timing.
const { expression } = fc.letrec((tie) => {
  const inner = tie("expression");
  const several = fc.array(inner, { minLength: 1, maxLength: 3 });
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc
        .tuple(fc.constantFrom("look", "pay", "pay"), fc.nat(20))
        .map(([tool, n]) => `${tool}(${n}).then(size, () => -1)`),
      fc.nat(2).map((ms) => `new Promise((done) => setTimeout(done, ${ms}, ${ms}))`),
      inner.map((a) => `${a}.then((n) => sleep(n & 1, n))`),
      inner.map((a) => `${a}.then((n) => pay(n)).then(size).catch((error) => error.name.length)`),
      inner.map((a) => `${a}.then((n) => fail().catch((error) => n + error.message.length))`),
      // A value that a replay did not repeat would change this call's arguments.
      inner.map(
        (a) => `${a}.then((n) => echo([Date.now(), Math.random(), crypto.randomUUID()]).then(() => n))`,
      ),
      several.map((all) => `Promise.all([${all}]).then((ns) => ns.reduce((a, b) => a * 3 + b))`),
      // The losers are awaited too: whether one runs after the program has failed depends on when it is approved.
      several.map(
        (all) => `((all) => Promise.race(all).then(echo).then(() => Promise.all(all)).then(size))([${all}])`,
      ),
      fc.tuple(inner, inner, inner).map(([a, b, c]) => `${a}.then((n) => (n % 2 ? ${b} : ${c}))`),
    ),
  };
});

const program = fc
  .tuple(fc.array(expression, { minLength: 1, maxLength: 3 }), fc.constantFrom("total", "await pay(total)"))
  .map(([steps, last]) => {
    const body = steps.map((step) => `total += await ${step}; log(total);`).join("\n");
    return `const size = (value) => String(value).length; let total = 0;\n${body}\nreturn ${last}`;
  });

describe.each(backends)("on %s", (backend) => {
  const sandbox = sandboxes(backend);

  test("a program that is paused and resumed does what it does with live approval", async () => {
    const { ran, tools } = bank();
    const hosts = [0, 1].map(() => sandbox({ tools, store: db.store() }));
    const outcomeOf = ({ ok, result, error, log }) => ({ ok, result, error, log, ran: ran.splice(0).sort() });
    let pauses = 0;
    await fc.assert(
      fc.asyncProperty(program, fc.boolean(), async (code, oneByOne) => {
        const live = outcomeOf(await hosts[0].run(code, { approve: isApproved }));
        let result = await hosts[0].run(code);
        while (result.paused) {
          const decisions = Object.entries(decide(result, isApproved)).slice(oneByOne ? -1 : 0);
          result = await hosts[++pauses % 2].resume(result.paused.runId, Object.fromEntries(decisions));
        }
        expect(outcomeOf(result)).toEqual(live);
      }),
      { seed: 20270103, numRuns: 30 },
    );
    expect(pauses).toBeGreaterThan(30);
  }, 60_000);
});
