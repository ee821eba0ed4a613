import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = join(import.meta.dir, "..");
const pages = ["README.md", "docs/*.md"].flatMap((glob) => [...new Bun.Glob(glob).scanSync(root)].sort());
// Inside the package, so that "bun-codemode" resolves to it by name.
const programs = mkdtempSync(join(root, ".examples-"));
const folders = [programs];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true });
});

describe.each(pages)("%s", (page) => {
  const text = readFileSync(join(root, page), "utf8");

  for (const { 1: source, index } of text.matchAll(/^```ts\n([\s\S]*?)^```$/gm)) {
    const line = text.slice(0, index).split("\n").length;
    test(`the example at line ${line} runs`, async () => {
      const cwd = mkdtempSync(join(tmpdir(), "codemode-docs-"));
      folders.push(cwd);
      symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
      const file = join(programs, `${folders.length}.ts`);
      await Bun.write(file, source);
      const { exitCode, stderr } = await Bun.$`${process.execPath} ${file}`.cwd(cwd).nothrow().quiet();
      expect(exitCode, stderr.toString()).toBe(0);
    }, 30_000);
  }

  test("its links lead to files", () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
  });
});
