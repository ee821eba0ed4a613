import { PARSER_BUNDLE, RUNTIME_BUNDLE } from "../wire/messages";

const PATHS: Record<string, string> = {
  [PARSER_BUNDLE]: "isolate/prepare/index.ts",
  [RUNTIME_BUNDLE]: "guest/runtime.ts",
};

const ENTRY = `${import.meta.dir}/bundle-entry.js`;

const built = new Map<string, string>();
const building = new Map<string, Promise<string>>();

/**
 * The runtime, the parser or a guest module as one script, for an isolate that can open no file. The script passes
 * the file's default export to `provide`. Built once, at first use.
 */
export function bundleOf(name: string): string | Promise<string> {
  const known = built.get(name) ?? building.get(name);
  if (known) return known;
  const pending = build(name).finally(() => building.delete(name));
  building.set(name, pending);
  return pending;
}

async function build(name: string): Promise<string> {
  const path = JSON.stringify(`${import.meta.dir}/../${PATHS[name] ?? `guest/modules/${name}.ts`}`);
  const { outputs } = await Bun.build({
    entrypoints: [ENTRY],
    // By default it opens the current folder, which the user may not be allowed to read.
    root: import.meta.dir,
    // Every context would pay for the code that makes a CommonJS `exports`.
    files: { [ENTRY]: `import exported from ${path}; provide(exported);` },
    minify: { whitespace: true, syntax: true },
  });
  const text = await (outputs[0] as Blob).text();
  built.set(name, text);
  return text;
}
