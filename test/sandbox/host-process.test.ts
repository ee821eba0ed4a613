import { describe, expect, jest, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { LIBRARY_VARIABLE } from "../../ffi/library";
import { assertSupportedPlatform } from "../../ffi/platform";
import { codeModeTool } from "../../src";
import { backends } from "../support/backends";
import { root, runCommand, runScript, scratchFolder } from "../support/processes";
import { isRunning, until } from "../support/sandbox";

const host = `${import.meta.dir}/fixtures/host.ts`;
const folder = scratchFolder("code mode é ");
const outcome = async (running) => JSON.parse((await running).stdout.trim().split("\n").at(-1));

/** A copy of the package where any user can read it, in a path with spaces. */
const copy = `${folder}/the package`;
for (const part of ["src", "ffi", "package.json", "test/sandbox/fixtures"]) {
  cpSync(`${root}/${part}`, `${copy}/${part}`, { recursive: true });
}
const copiedHost = `${copy}/test/sandbox/fixtures/host.ts`;

describe.each(backends)("a host on %s", (backend) => {
  const two = { backend, result: 2 };
  const args = [backend, "return 1 + 1"];

  test("exits by itself with an idle pool, and takes its isolate along", async () => {
    const { stdout } = await runScript(host, { args: [backend, "await announce(); return 1"] });
    const pid = Number.parseInt(stdout, 10);
    expect(pid).toBeGreaterThan(1);
    await until(() => !isRunning(pid));
  });

  test("that is killed during a busy loop leaves no child and no file", async () => {
    const temporary = `${folder}/tmp-${backend}`;
    mkdirSync(temporary);
    const child = Bun.spawn([process.execPath, host, backend, "announce(); for (;;) {} return 1"], {
      env: { ...process.env, TMPDIR: temporary },
    });
    const pid = Number(Buffer.from((await child.stdout.getReader().read()).value));
    expect(isRunning(pid)).toBe(true);
    child.kill("SIGKILL");
    await until(() => !isRunning(pid));
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("on one core starts a call that the program makes in the middle of a long computation", async () => {
    const [core] = /(?<=Cpus_allowed_list:\s)\d+/.exec(await Bun.file("/proc/self/status").text());
    const code = "for (const end = Date.now() + 100; Date.now() < end; ); announce(); for (;;) {} return 1";
    const child = Bun.spawn(["taskset", "-c", core, process.execPath, host, backend, code]);
    using _ = { [Symbol.dispose]: () => child.kill("SIGKILL") };
    expect(isRunning(Number(Buffer.from((await child.stdout.getReader().read()).value)))).toBe(true);
  });

  test("that is out of descriptors serves its queue with the isolate that it has", async () => {
    const starved = `${import.meta.dir}/fixtures/starved.ts`;
    const command = ["prlimit", "--nofile=200", process.execPath, starved, backend];
    expect(await outcome(runCommand(command))).toEqual({ results: [1, 1, 1, 1], spawned: 1 });
  });

  test("that is out of descriptors while an isolate starts keeps its backend", async () => {
    const command = [
      "prlimit",
      "--nofile=200",
      process.execPath,
      `${import.meta.dir}/fixtures/starved-at-start.ts`,
      backend,
    ];
    expect(await outcome(runCommand(command))).toEqual({
      message: expect.not.stringContaining("malformed"),
      backend,
    });
  });

  test("that drops a tool loses its isolate, but not its run", async () => {
    const dropping = runScript(`${import.meta.dir}/fixtures/dropping.ts`, { args: [backend] });
    expect(await outcome(dropping)).toEqual({ result: 2 });
  });

  test("keeps its .env and bunfig.toml from the isolate", async () => {
    const cwd = `${folder}/project-${backend}`;
    await Bun.write(`${cwd}/bunfig.toml`, 'preload = ["./preload.ts"]');
    await Bun.write(`${cwd}/.env`, "BUN_OPTIONS=--preload=./preload.ts");
    await Bun.write(`${cwd}/preload.ts`, `await Bun.write(import.meta.dir + "/pid-" + process.pid, "")`);
    expect(await outcome(runScript(host, { args, cwd }))).toEqual(two);
    expect(readdirSync(cwd).filter((name) => name.startsWith("pid-"))).toHaveLength(1);
  });

  test("needs no temporary folder, home, root, readable folder or other package, in a path with spaces", async () => {
    await runCommand(["chmod", "-R", "a+rX", folder]);
    const bun = `${folder}/bun`;
    if (!existsSync(bun)) cpSync(process.execPath, bun);
    const unprivileged =
      process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
    const env = { TMPDIR: "/dev/full", HOME: "/dev/full" };
    const command = [...unprivileged, bun, "--no-install", copiedHost, ...args];
    const cwd = `${folder}/unreadable-${backend}`;
    mkdirSync(cwd, { mode: 0o111 });
    using _ = { [Symbol.dispose]: () => rmdirSync(cwd) };
    expect(await outcome(runCommand(command, { env, cwd }))).toEqual(two);
  }, 20_000);

  test("keeps real time under a test's fake timers", async () => {
    const one = {
      description: "One.",
      tsSignature: "() => Promise<number>",
      handler: () => jest.advanceTimersByTime(10_000) && 1,
    };
    const { setTimeout: realTimer } = globalThis;
    const approve = () => new Promise((resolve) => realTimer(resolve, 50, true));
    await using tool = codeModeTool({
      backend,
      timeout: 1500,
      tools: { one, asks: { ...one, needsApproval: true } },
      approve,
    });
    jest.useFakeTimers();
    using _ = { [Symbol.dispose]: () => jest.useRealTimers() };
    const code = "await new Promise((go) => setTimeout(go, 5)); const n: number = await one(); return n";
    expect((await tool.run(code)).result).toBe(1);
    expect((await tool.run(`await one(); await asks(); ${code}`)).result).toBe(1);
    expect((await tool.run("await one(); for (;;); return 1")).error.kind).toBe("timeout");
  });

  test("works inside a Worker, whose end is the isolate's", async () => {
    const worker = new Worker(`${import.meta.dir}/fixtures/in-worker.ts`, { argv: [backend] });
    const { data } = await new Promise((resolve) => worker.addEventListener("message", resolve));
    expect(data.result).toBe(2);
    worker.terminate();
    await until(() => !isRunning(data.pid));
  });

  test("works across reloads under --hot", async () => {
    const file = `${folder}/hot-${backend}.ts`;
    const version = (n) =>
      Bun.write(
        file,
        `import { codeModeTool } from ${JSON.stringify(`${root}/src`)};
        console.log((await codeModeTool({ backend: "${backend}", tools: {} }).run("return ${n} * 111")).result);`,
      );
    await version(1);
    const child = Bun.spawn([process.execPath, "--hot", "--no-clear-screen", file]);
    let printed = "";
    for await (const chunk of child.stdout) {
      printed += Buffer.from(chunk);
      if (printed.includes("222")) break;
      await version(2);
    }
    child.kill();
    expect(printed).toStartWith("111\n222\n");
  }, 20_000);
});

describe("the library", () => {
  const using = (path, backend) =>
    outcome(runScript(host, { args: [backend, "return 2"], env: { [LIBRARY_VARIABLE]: path } }));

  test("is used by default where it loads", async () => {
    expect(await outcome(runScript(host, { args: ["auto", "return 2"] }))).toEqual({
      backend: "ffi",
      result: 2,
    });
  });

  test("gives way to the worker backend where it is missing or does not load", async () => {
    for (const path of [`${folder}/missing.so`, host]) {
      expect(await using(path, "auto")).toEqual({ backend: "worker", result: 2 });
    }
  });

  test("is named in the error when ffi is asked for", async () => {
    await expect(using(`${folder}/missing.so`, "ffi")).rejects.toThrow(
      "apt-get install libjavascriptcoregtk",
    );
    expect((await using(host, "ffi")).error).toContain("apt-get install libjavascriptcoregtk");
  });
});

test("an unsupported platform is refused", () => {
  expect(() => assertSupportedPlatform("win32", "x64")).toThrow("cannot sandbox code on win32 x64");
  expect(() => assertSupportedPlatform("linux", "s390x")).toThrow("cannot sandbox code on linux s390x");
});
