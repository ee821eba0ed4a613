import { describe, expect, jest, test } from "bun:test";
import { version } from "../../package.json";
import { command, fixture, official, SLOW } from "../mcp/support";
import { until } from "../support/sandbox";
import { project } from "./support";

jest.setTimeout(SLOW);
const { cli, cwd, spawn, write } = project();

describe("usage", () => {
  test("--help and --version go to stdout", async () => {
    const help = await cli(["serve", "--help"]);
    expect([help.code, help.stderr]).toEqual([0, ""]);
    for (const name of ["serve", "run", "types", "doctor"]) expect(help.stdout).toContain(`\n  ${name} `);
    expect((await cli(["--version"])).stdout).toBe(`${version}\n`);
  });

  test.each([
    [[], 2, "Usage:"],
    [["srve"], 2, 'no command "srve"'],
    [["serve"], 2, "needs a config file"],
    [["serve", "a.json", "--prot"], 2, "'--prot'"],
    [["serve", "a.json", "--port", "65536"], 2, "--port must be"],
    [["types", "a.json", "b.json"], 2, "'b.json'"],
    [["types", "absent.json"], 1, "absent.json: no such file"],
    [["run", "mcp.json", "task.ts"], 2, "the program first"],
    [["run", "."], 1, ".: is a directory"],
  ])("%j exits with %d", async (args, code, message) => {
    expect(await cli(args)).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
  });
});

test("doctor names the backend and each protection", async () => {
  const { code, stdout } = await cli(["doctor"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Backend: (ffi|worker)/m);
  expect(stdout).toMatch(/^ {2}on +timeout/m);
});

test("types declares every tool, also those that the prompt leaves to search", async () => {
  const config = {
    mcpServers: { "my-files": official("filesystem", cwd) },
    codeMode: { deferredThreshold: 2 },
  };
  const { code, stdout } = await cli(["types", write(config)]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/declare const my_files: \{.*read_text_file\(input.*move_file\(input/s);
  expect(() => new Bun.Transpiler({ loader: "ts" }).transformSync(stdout)).not.toThrow();
});

describe("run", () => {
  const config = write({ mcpServers: { s: { ...fixture(), needsApproval: ["write"] } } });

  test("prints the reply, and the calls with their timings", async () => {
    const program = write("\uFEFFconst { waiting } = await s.counts({ a: 1 });\r\nreturn waiting", "ok.js");
    const { code, stdout, stderr } = await cli(["run", program, "--config", config]);
    expect([code, stdout]).toEqual([0, '{"ok":true,"result":0}\n']);
    expect(stderr).toMatch(/\d\.\d ms {2}ok +s\.counts\(\{"a":1\}\)\n1 call in /);
  });

  test("a program that fails exits with 1, and its line is named", async () => {
    write('log(1);\nthrow new Error("boom");\nreturn 1', "bad.js");
    const { code, stderr } = await cli(["run", "bad.js"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("bad.js:2: Error: boom")]);
    const slow = await cli(["run", "-", "--timeout", "50"], { stdin: "for (;;); return 1" });
    expect([slow.code, JSON.parse(slow.stdout).error.kind]).toEqual([1, "timeout"]);
  });

  test("--json is uncut, and holds what JSON cannot", async () => {
    const stdin = 'const loop = {}; loop.self = loop; return ["a".repeat(1e6), 1n, new Set([1]), loop]';
    const { result } = JSON.parse((await cli(["run", "-", "--json"], { stdin })).stdout);
    expect(result).toEqual([
      "a".repeat(1e6),
      "1n",
      { Set: [1] },
      { self: expect.stringContaining("circular") },
    ]);
  });

  test("without a terminal, a call that needs approval runs only with --yes", async () => {
    const stdin =
      "await s.write({ value: 1 }).catch((e) => log(e.message)); return (await s.counts()).written";
    const replyTo = async (...flags) =>
      JSON.parse((await cli(["run", "-", config, ...flags], { stdin })).stdout);
    expect(await replyTo()).toMatchObject({ result: [], log: [expect.stringContaining("--yes")] });
    expect((await replyTo("--yes")).result).toEqual([1]);
  });

  test("on a terminal it asks about each call, and the end of input is a no", async () => {
    const code = `
      await Promise.allSettled([1, 2, 3, 4].map((value) => s.write({ value })));
      return (await s.counts()).written`;
    let screen = "";
    await using terminal = new Bun.Terminal({ data: (_, bytes) => (screen += Buffer.from(bytes)) });
    const child = spawn(command("run", write(code, "ask.js"), config), { terminal });
    for (const [index, keys] of ["\n", "y\n", "\x04"].entries()) {
      await until(() => screen.split("[y/N]").length > index + 1);
      terminal.write(keys);
    }
    await until(() => screen.includes('"result":[2]'));
    expect(await child.exited).toBe(0);
  });
});

test("an OpenAPI document is found under ~ and by a file URL", async () => {
  const path = write("openapi: 3.1.0\npaths: { /a: { get: {} } }", "my docs/api.yaml");
  const baseUrl = "http://127.0.0.1";
  const mcpServers = {
    home: { openapi: "~/my docs/api.yaml", baseUrl },
    url: { openapi: Bun.pathToFileURL(path).href, baseUrl },
  };
  const { stdout, stderr } = await cli(["types", write({ mcpServers }, "other/mcp.json")], {
    env: { HOME: cwd },
  });
  expect([stdout.match(/get_a\(/g)?.length, stderr]).toEqual([2, ""]);
});
