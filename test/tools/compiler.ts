import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const TSC = join(import.meta.dir, "../../node_modules/typescript/bin/tsc");

export interface Diagnostic {
  readonly line: number;
  readonly message: string;
}

/** Runs the compiler on a project, and gives its errors by file name. */
export async function diagnose(project: string): Promise<Map<string, Diagnostic[]>> {
  const { stdout, stderr, exitCode } = await Bun.$`${process.execPath} ${TSC} -p . --pretty false`
    .cwd(project)
    .nothrow()
    .quiet();
  const errors = [...stdout.toString().matchAll(/^(.+?)\((\d+),\d+\): error (.*(?:\n .*)*)/gm)];
  if (exitCode !== 0 && errors.length === 0) throw new Error(`tsc failed: ${stdout}${stderr}`);
  const byFile = new Map<string, Diagnostic[]>();
  for (const [, file = "", line, message = ""] of errors) {
    byFile.set(file, [...(byFile.get(file) ?? []), { line: Number(line), message }]);
  }
  return byFile;
}

/** Compiles each source as a strict module of its own, and gives the errors of each. */
export async function compile(sources: readonly string[]): Promise<Diagnostic[][]> {
  const project = mkdtempSync(join(tmpdir(), "codemode-tsc-"));
  const compilerOptions = { strict: true, noEmit: true, target: "ESNext", lib: ["ESNext"], types: [] };
  const check = async (indexes: number[]): Promise<Map<string, Diagnostic[]>> => {
    const files = indexes.map((index) => `${index}.ts`);
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
    const errors = await diagnose(project);
    // While any file fails to parse, the compiler checks the types of none.
    const hasBadSyntax = [...errors.values()].flat().some(({ message }) => /^TS1\d{3}:/.test(message));
    const rest = indexes.filter((index) => !errors.has(`${index}.ts`));
    return hasBadSyntax && rest.length > 0 ? new Map([...errors, ...(await check(rest))]) : errors;
  };
  try {
    for (const [index, source] of sources.entries()) {
      writeFileSync(join(project, `${index}.ts`), `${source}\nexport {};\n`);
    }
    const errors = await check([...sources.keys()]);
    return sources.map((_, index) => errors.get(`${index}.ts`) ?? []);
  } finally {
    rmSync(project, { recursive: true });
  }
}
