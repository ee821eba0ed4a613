import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { command, resources } from "../mcp/support";

export const listen = (fetch) => Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });

/** `resources`, with a folder in which to write files and run the command. */
export function project() {
  const made = resources();
  const cwd = made.folder();
  let files = 0;

  function write(content, name = `config-${files++}.json`) {
    const path = join(cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
    return path;
  }

  async function cli(args, { stdin = "", env = {} } = {}) {
    const child = made.spawn(command(...args), {
      cwd,
      stdin: new Blob([stdin]),
      env: { ...process.env, ...env },
    });
    const [stdout, stderr, code] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.exited,
    ]);
    return { stdout, stderr, code };
  }

  /** Runs a program against some servers, and gives its result beside the output. */
  async function run(mcpServers, program, env?) {
    const output = await cli(["run", "-", write({ mcpServers })], { stdin: program, env });
    return { ...output, result: output.stdout && JSON.parse(output.stdout).result };
  }

  return { ...made, cwd, write, cli, run };
}
