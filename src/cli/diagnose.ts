import { readFileSync } from "node:fs";
import { findLibrary } from "../../ffi/library";
import { isLinux } from "../../ffi/platform";
import { codeModeTool } from "../code-mode/code-mode-tool";
import type { Backend } from "../code-mode/types";

export interface Protection {
  name: string;
  inForce: boolean;
  detail: string;
}

export interface Diagnosis {
  backend: Backend;
  library: string | undefined;
  protections: Protection[];
}

function kernelProtections(pid: number): Protection[] {
  const proc = (file: string): string => (isLinux ? readFileSync(`/proc/${pid}/${file}`, "utf8") : "");
  const status = proc("status");
  return [
    {
      name: "system call filter",
      inForce: /^Seccomp:\s+2$/m.test(status),
      detail: isLinux ? "seccomp: no files, sockets, programs or signals" : "only on Linux",
    },
    {
      name: "no privileges",
      inForce: /^CapEff:\s+0+$/m.test(status) && /^NoNewPrivs:\s+1$/m.test(status),
      detail: isLinux ? "every capability dropped" : "only on Linux",
    },
  ];
}

/** Starts real isolates and tries each protection. Throws if none can start. */
export async function diagnose(): Promise<Diagnosis> {
  await using tool = codeModeTool({ tools: {}, memoryLimit: 16 });
  await using hasty = codeModeTool({ tools: {}, timeout: 50 });
  const { backend, error, result } = await tool.run(
    "return [typeof Bun, typeof process, typeof fetch].join()",
  );
  if (error) throw new Error(error.message);
  const kernel = kernelProtections(tool.stats().pids[0] as number);
  const greedy = await tool.run(
    "const kept = []; while (kept.length < 256) kept.push(new Uint8Array(2 ** 20).fill(1)); return 1",
  );
  const endless = await hasty.run("for (;;) {} return 1");
  const protections = [
    { name: "empty context", inForce: result === "undefined,undefined,undefined", detail: "no host objects" },
    { name: "timeout", inForce: endless.error?.kind === "timeout", detail: "the host kills the isolate" },
    {
      name: "memory limit",
      inForce: greedy.error?.kind === "memory",
      detail: `the host watches the isolate's size${isLinux && backend === "ffi" ? ", and the kernel caps it" : ""}`,
    },
    ...kernel,
  ];
  return {
    backend,
    library: backend === "ffi" ? findLibrary() : undefined,
    protections,
  };
}
