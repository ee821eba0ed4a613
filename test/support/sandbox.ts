import { afterAll } from "bun:test";
import { readFileSync } from "node:fs";
import { codeModeTool } from "../../src";

export const plain = (handler, extra = {}) => ({
  description: "A tool.",
  tsSignature: "(...args: unknown[]) => Promise<unknown>",
  handler,
  ...extra,
});

export const basicTools = {
  echo: plain((value) => value),
  fail: plain(() => {
    throw new Error("boom");
  }),
  sleep: plain(async (ms, value) => {
    await Bun.sleep(ms);
    return value;
  }),
  hang: plain(() => new Promise(() => {})),
};

export function isRunning(pid) {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 2000) throw new Error(`Never came true: ${condition}`);
    await Bun.sleep(5);
  }
}

/** Call inside `describe`. Makes tools that are disposed after it, and fails if a child outlives one. */
export function sandboxes(backend) {
  const made = [];
  afterAll(async () => {
    const pids = made.flatMap((tool) => tool.stats().pids);
    await Promise.all(made.map((tool) => tool.dispose()));
    const leaked = pids.filter(isRunning);
    if (leaked.length > 0) throw new Error(`Isolates outlived their tool: ${leaked}`);
  });
  return (options = {}) => {
    const tool = codeModeTool({ backend, ...options, tools: { ...basicTools, ...options.tools } });
    made.push(tool);
    return tool;
  };
}

export async function resultOf(tool, code, options?) {
  const { ok, error, result } = await tool.run(code, options);
  if (!ok) throw new Error(`The run failed: ${JSON.stringify(error)}`);
  return result;
}

export const kindOf = async (tool, code, options?) => (await tool.run(code, options)).error?.kind ?? "ok";
