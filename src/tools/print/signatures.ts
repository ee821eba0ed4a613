import { hasOnly, NOTHING, type SchemaNode } from "../schema/node";
import { readSchema } from "../schema/read";
import type { SchemaTool } from "../types";
import { inputs, outputs } from "./describe";
import { Printer } from "./printer";
import { bare, EMPTY, UNKNOWN, type Use } from "./shape";
import { type Levels, shortened } from "./shorten";
import { type GivenNames, TypeNames } from "./type-names";

type Schemas = Pick<SchemaTool, "parameters" | "sharedParameters" | "returns">;

export interface Signatures {
  /** The `type` statements that the signatures need. */
  readonly declarations: string[];
  readonly signatures: { parameters: string; result: string }[];
}

/** In characters: about an object of two fields. */
const SHARED_IN_A_PROMPT = 26;
/** A type on its own is best with no statements after it, so only long repeats are named. */
const SHARED_ALONE = 400;

export function printSignatures(
  tools: readonly { identifier: string; tool: Schemas }[],
  given: GivenNames,
  foreignText: string,
  levels: Levels,
): Signatures {
  return print(tools, new TypeNames(given, foreignText), SHARED_IN_A_PROMPT, levels);
}

export function printSignature(tool: Schemas): string {
  const { declarations, signatures } = print([{ identifier: "", tool }], new TypeNames(), SHARED_ALONE);
  return [...signatures.map(({ parameters, result }) => `${parameters} => ${result}`), ...declarations].join(
    ";\n",
  );
}

export function printType(schema: unknown, name?: string): string {
  const use = outputs.use(readSchema(schema));
  const names = new TypeNames(new Map(), name);
  const printer = new Printer([{ shape: use.shape, hint: "root" }], names, SHARED_ALONE);
  const statements = [printer.type(use), ...printer.declarations()].join(";\n");
  return name === undefined ? statements : `type ${name} = ${statements};`;
}

function print(
  tools: readonly { identifier: string; tool: Schemas }[],
  names: TypeNames,
  minSharedSize: number,
  levels: Levels = {},
): Signatures {
  const types = tools.map(({ identifier, tool }) => ({ identifier, ...typesOf(tool, levels) }));
  const roots = types.flatMap(({ identifier, input, output }) => [
    { shape: input.shape, hint: `${identifier} input` },
    { shape: output.shape, hint: `${identifier} output` },
  ]);
  const printer = new Printer(roots, names, minSharedSize);
  return {
    declarations: printer.declarations(),
    signatures: types.map(({ input, output }) => ({
      parameters: `(input${input.shape.mayBeEmpty ? "?" : ""}: ${printer.type(input)})`,
      result: `Promise<${printer.type(output)}>`,
    })),
  };
}

/** Looks at no more than it must: every object with other fields than the rest is spelt out at least once. */
export function isSurelyLonger(tool: Schemas, levels: Levels, maxChars: number): boolean {
  const shapes = new Set(Object.values(typesOf(tool, levels)).map(({ shape }) => shape));
  const objects = new Set<string>();
  let chars = 0;
  for (const { form, slots } of shapes) {
    const fields = form === "object" ? slots.map(({ label }) => `${label}: T`).join("\n") : "";
    if (!objects.has(fields)) chars += fields.length;
    if (chars > maxChars) return true;
    objects.add(fields);
    for (const { use } of slots) shapes.add(use().shape);
  }
  return false;
}

function typesOf(tool: Schemas, { input, output, isBare }: Levels): { input: Use; output: Use } {
  return {
    input: shortened(inputOf(readSchema(tool.sharedParameters ?? tool.parameters)), input, !isBare),
    output: tool.returns ? shortened(outputs.use(readSchema(tool.returns)), output, false) : bare(UNKNOWN),
  };
}

/** A tool that lists no parameters takes none, rather than any. */
function inputOf(node: SchemaNode): Use {
  const use = inputs.use(node);
  const listsNone =
    node.properties?.size === 0 &&
    hasOnly(node, "kinds", "properties", "additionalProperties") &&
    (node.additionalProperties ?? NOTHING) === NOTHING;
  return listsNone ? { shape: EMPTY, notes: use.notes } : use;
}
