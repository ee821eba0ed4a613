import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { backends } from "../support/backends";
import { runScript, scratchFolder } from "../support/processes";
import { resultOf, sandboxes } from "../support/sandbox";

const folder = scratchFolder();

test("code that has left its context can open no file, socket or program, and signal no process", async () => {
  await Bun.write(`${folder}/secret`, "secret");
  let connections = 0;
  using server = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { open: () => void connections++, data() {} },
  });
  const bystander = Bun.spawn(["sleep", "60"]);
  const { stdout } = await runScript(`${import.meta.dir}/fixtures/escaped.ts`, {
    args: [folder, String(server.port), String(bystander.pid)],
  });
  const survived = bystander.signalCode === null;
  bystander.kill();

  const outcomes = JSON.parse(stdout);
  expect(outcomes.compute).toBe("worked");
  expect(Object.keys(outcomes).filter((name) => outcomes[name] === "worked")).toEqual(["compute"]);
  expect(Object.keys(outcomes).length).toBeGreaterThan(12);
  expect([connections, survived, readdirSync(folder)]).toEqual([0, true, ["secret"]]);
});

describe.each(backends)("an isolate on %s", (backend) => {
  const tool = sandboxes(backend)();
  const proc = async () => {
    // Long enough for the compiler's threads to start.
    await resultOf(tool, "let n = 0; for (let i = 0; i < 3e6; i++) n += i; return n");
    return `/proc/${tool.stats().pids[0]}`;
  };

  test("has the filter on every thread, and no capability on the one that runs programs", async () => {
    const at = await proc();
    const filters = readdirSync(`${at}/task`).map(
      (thread) => readFileSync(`${at}/task/${thread}/status`, "utf8").match(/^Seccomp:\s+(\d)/m)?.[1],
    );
    expect(filters.length).toBeGreaterThan(1);
    expect(new Set(filters)).toEqual(new Set(["2"]));
    expect(readFileSync(`${at}/status`, "utf8")).toMatch(/^CapEff:\s+0+$[\s\S]*^NoNewPrivs:\s+1$/m);
  });

  test("has an empty environment", async () => {
    expect(readFileSync(`${await proc()}/environ`, "utf8").replaceAll("\0", "")).toBe("");
  });

  test("holds none of the host's files or sockets", async () => {
    const at = await proc();
    const open = readdirSync(`${at}/fd`).map((fd) => readlinkSync(`${at}/fd/${fd}`));
    const harmless = /^(\/dev\/(null|urandom)|anon_inode:.*|\/proc\/\d+\/statm)$/;
    expect(open.filter((target) => !harmless.test(target))).toEqual([expect.stringMatching(/^socket:/)]);
  });
});
