import { expect, test } from "bun:test";
import { join } from "node:path";
import { diagnose } from "./compiler";

test("a schema gives its handler's types", async () => {
  const project = join(import.meta.dir, "inference");
  const lines = (await Bun.file(join(project, "handlers.ts")).text()).split("\n");
  const marked = lines.flatMap((line, index) =>
    line.endsWith("// refused") ? [`handlers.ts:${index + 1}`] : [],
  );
  const errors = await diagnose(project);
  const refused = [...errors].flatMap(([file, list]) => list.map(({ line }) => `${file}:${line}`));
  expect(refused, JSON.stringify([...errors], null, 1)).toEqual(marked);
  expect(marked.length).toBeGreaterThan(0);
}, 120_000);
