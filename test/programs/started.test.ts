import { describe, expect, test } from "bun:test";
import { backends } from "../support/backends";
import { sandboxes } from "../support/sandbox";

const WORK = "{ await echo(1); await new Promise((done) => setTimeout(done, 5)); return echo(2) }";
const BACKGROUND =
  "const sleep = (ms) => new Promise((done) => setTimeout(done, ms)); async function tick() { for (;;) await sleep(5) }";

describe.each(backends)("%s", (backend) => {
  const tool = sandboxes(backend)();

  test.each([
    ["async function main() WORK\nmain().catch(console.error);\nconsole.log('started')", 2],
    ["async function main() WORK\nmain().then((n) => n + 1).finally(() => {})\nlog('started')", 3],
    ["async function main() WORK\nawait main().catch(log)\nlog('done')", 2],
    ["async function main() WORK\nvoid main()\nlog('started')", 2],
    ["async function main(): Promise<number> WORK\nvoid main().catch(log)\nlog('started')", 2],
    ["async function main() WORK\nif (import.meta.main) main()\nlog('started')", 2],
    ["async function main() WORK\nmain(); const started = true", 2],
    ["async function main() WORK\nconst other = async () => 3\nmain(); other(); log('started')", 2],
    ["(async () => WORK)()\nlog('started')", 2],
    ["(async function () WORK()).catch(log)\nlog('started')", 2],
    ["async function sync() WORK\nsync()\nlog('started')", undefined],
    ["async function audit() WORK\naudit();\n[].find((x) => x)", undefined],
    ["await 0;\n(async () => WORK)()\nlog('started')", 2],
    ["const slow = async () => WORK\nconst start = () => slow()\nstart(); log('started')", undefined],
    ["Promise.resolve().then(async () => WORK)\nlog('started')", undefined],
  ])("%j runs to its end and gives %j", async (form, expected) => {
    const { ok, result, toolCalls } = await tool.run(form.replace("WORK", WORK));
    expect([ok, result, toolCalls.length]).toEqual([true, expected, 2]);
  });

  test.each([
    ["const timeout = sleep(6e4)\ntimeout.catch(() => {})\nawait Promise.race([echo(1), timeout])", 1],
    ["sleep(6e4).then(log)\nawait echo(1)", 1],
    ["new Promise(() => {}).then(log)\nawait echo(1)", 1],
    ["void tick()\nawait echo(1)", 1],
    ["tick(); 0", 0],
    ["tick(); null", null],
    ["tick(); { n: 1 }", { n: 1 }],
    ["tick(); log(await echo(1))", undefined],
    ["(async () => tick())()\nawait echo(1)\nlog('done')", undefined],
    ["tick()\nasync function main() { log(await echo(1)) }", undefined],
    ["async function main() { log(await echo(1)) }\ntick(); main()", undefined],
    ["const main = () => echo(1)\ntick(); main(); log('started')", 1],
    ["const audit = async () => 'logged'\naudit()\nconst found = [].find((x) => x) ?? null\nfound", null],
  ])("%j gives %j, whatever runs in the background", async (form, expected) => {
    const { error, result } = await tool.run(`${BACKGROUND}\n${form}`);
    expect([error, result]).toEqual([undefined, expected]);
  });

  test("a started function's throw fails the run, at its line", async () => {
    const { error } = await tool.run(
      "async function sync() {\n await new Promise((done) => setTimeout(done, 5))\n throw new Error('late')\n}\nsync()\nlog('started')",
    );
    expect([error?.message, error?.line]).toEqual(["late", 3]);
  });

  test("a helper that is awaited does not give the result", async () => {
    const run = await tool.run("const load = async () => echo(1)\nawait load()\nlog('done')");
    expect([run.ok, run.result]).toEqual([true, undefined]);
  });
});
