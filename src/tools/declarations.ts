import { typeNamesOf } from "./catalog";
import { loadPrinter } from "./lazy";
import type { Levels } from "./print/shorten";
import { block, commentLines, withoutFences } from "./print/text";
import { isSchemaTool } from "./tool";
import type { CatalogEntry } from "./types";

export interface DeclareOptions {
  /** TypeScript that will stand beside the result, which neither includes it nor reuses its names. */
  types?: string | undefined;
  levels?: Levels;
}

/**
 * The TypeScript for some tools: their shared types, then each tool under its description.
 * Across calls with entries of one catalog, a type's name keeps its meaning.
 */
export function declareTools(entries: readonly CatalogEntry[], options: DeclareOptions = {}): string {
  const { declarations, signatureOf } = generate(entries, options);
  const declare = (entry: CatalogEntry) => [
    ...commentLines(entry.tool.description),
    lineFor(entry, signatureOf.get(entry)),
  ];
  const statements = declarations.map((declaration) => `${declaration};`);
  for (const group of Map.groupBy(entries, (entry) => entry.namespace ?? entry).values()) {
    const lines = group.flatMap(declare);
    const namespace = group[0]?.namespace;
    statements.push(
      namespace === undefined ? lines.join("\n") : `declare const ${namespace}: ${block(lines)};`,
    );
  }
  return statements.join("\n");
}

function generate(entries: readonly CatalogEntry[], { types = "", levels = {} }: DeclareOptions) {
  const generated = entries.flatMap((entry) =>
    isSchemaTool(entry.tool) ? [{ entry, identifier: entry.identifier, tool: entry.tool }] : [],
  );
  if (!generated[0]) return { declarations: [], signatureOf: new Map<CatalogEntry, string>() };
  const handWritten = entries.map(({ tool }) => (isSchemaTool(tool) ? "" : tool.tsSignature));
  const { declarations, signatures } = loadPrinter().printSignatures(
    generated,
    typeNamesOf(generated[0].entry),
    [types, ...handWritten].join("\n"),
    levels,
  );
  const texts = signatures.map(({ parameters, result }) => `${parameters}: ${result}`);
  return { declarations, signatureOf: new Map(generated.map(({ entry }, index) => [entry, texts[index]])) };
}

function lineFor({ namespace, identifier, tool }: CatalogEntry, generated: string | undefined): string {
  // Unquoted, a method called `new` would be a constructor.
  const member = identifier === "new" ? '"new"' : identifier;
  if (generated) return namespace ? member + generated : `declare function ${identifier}${generated};`;
  const written = withoutFences(tool.tsSignature.trim().replace(/;$/, ""));
  return namespace ? `${member}: ${written}` : `declare const ${identifier}: ${written};`;
}
