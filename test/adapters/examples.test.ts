import { expect, test } from "bun:test";
import { join } from "node:path";

const root = join(import.meta.dir, "../..");
const SLOW = 60_000;

async function bun(...args) {
  const { exitCode, stdout, stderr } = await Bun.$`${process.execPath} ${args}`.cwd(root).nothrow().quiet();
  expect(exitCode, `${stdout}${stderr}`).toBe(0);
  return stdout.toString();
}

test.each(["ai", "anthropic", "openai-chat", "openai-responses", "openai-agents"])(
  "examples/%s.ts runs the model's program, and is the one in the manual",
  async (name) => {
    const path = `examples/${name}.ts`;
    expect(await bun("examples/scripted/run.ts", path)).toContain('"result":{"city":"Cairo","celsius":27}');
    const [manual, source] = await Promise.all(
      ["docs/integrations.md", path].map((file) => Bun.file(join(root, file)).text()),
    );
    expect(manual).toContain(source);
  },
  SLOW,
);

test(
  "the token example gets the same outcome both ways, for each task",
  async () => {
    expect((await bun("examples/tokens/main.ts")).match(/^.+ \d → \d .+%$/gm)).toHaveLength(4);
  },
  SLOW,
);

test.each([
  ["typescript", "esnext"],
  ["typescript5", "es2022"],
])(
  "the adapters' types fit the SDKs under strict %s, with the %s library",
  (compiler, lib) => bun(`node_modules/${compiler}/bin/tsc`, "-p", "test/adapters", "--lib", lib),
  SLOW,
);

test.each([
  ["bun-codemode", []],
  ["bun-codemode/openai", []],
  ["bun-codemode/anthropic", ["@anthropic-ai/sdk"]],
  ["bun-codemode/ai", ["ai"]],
])(
  "%s loads no other SDK",
  async (subpath, expected) => {
    const loaded = await bun(
      "-e",
      `await import("${subpath}"); console.log(Object.keys(require.cache).join())`,
    );
    const sdks = ["ai", "@anthropic-ai/sdk", "openai", "@openai/agents"];
    expect(sdks.filter((sdk) => loaded.includes(`/node_modules/${sdk}/`))).toEqual(expected);
  },
  SLOW,
);
