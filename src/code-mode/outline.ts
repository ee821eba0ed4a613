import type { CatalogEntry } from "../tools/types";

/** Cannot be mistaken for a namespace, since it is no identifier. */
const TOP_LEVEL = "top level";
/** Room for the last line, when namespaces are left out. */
const LAST_LINE_ROOM = 48;

interface Line {
  text: string;
  tools: CatalogEntry[];
  shown: number;
}

/** Comment lines of at most `budget` characters: namespaces with their counts first, then names while they fit. */
export function outlineOf(entries: CatalogEntry[], budget: number): string {
  const groups = Map.groupBy(entries, (entry) => entry.namespace ?? TOP_LEVEL);
  const lines: Line[] = [];
  let room = budget - LAST_LINE_ROOM;
  for (const [label, tools] of groups) {
    const text = `// ${label} (${tools.length})`;
    const cost = `${text}, …\n`.length;
    if (cost > room) continue;
    room -= cost;
    lines.push({ text, tools, shown: 0 });
  }

  // One name for each line in turn, so that a large namespace does not crowd out the small ones.
  for (let open = lines; open.length > 0; ) {
    open = open.filter((line) => {
      const name = line.tools[line.shown]?.identifier;
      if (name === undefined || name.length + 2 > room) return false;
      room -= name.length + 2;
      line.text += `${line.shown++ === 0 ? ":" : ","} ${name}`;
      return true;
    });
  }

  const texts = lines.map(({ text, tools, shown }) =>
    shown > 0 && shown < tools.length ? `${text}, …` : text,
  );
  if (lines.length < groups.size) texts.push(`// and ${groups.size - lines.length} more namespaces`);
  return texts.join("\n");
}
