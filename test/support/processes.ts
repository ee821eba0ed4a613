import { afterAll } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const root = join(import.meta.dir, "../..");

/** Call outside a test. The folder is removed afterwards. */
export function scratchFolder(prefix = "codemode-") {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Gives a command's output, and throws with its errors if it fails. */
export async function runCommand(command, options = {}) {
  const child = Bun.spawn(command, { stderr: "pipe", ...options, env: { ...process.env, ...options.env } });
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return { stdout, stderr };
}

export const runScript = (file, { args = [], ...options } = {}) =>
  runCommand([process.execPath, file, ...args], options);
