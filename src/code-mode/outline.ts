import type { CatalogEntry } from "../tools/types";

/** Cannot be mistaken for a namespace, since it is no identifier. */
const TOP_LEVEL = "top level";
/** Room for the last line, when namespaces are left out. */
const LAST_LINE_ROOM = 48;

/** What flat names begin with in place of a namespace: `mcp__jira__`, `issues/`, or else the first word. */
const PREFIX = /^.*(?:__|[./:])|^[^_-]*/;

interface Line {
  head: string;
  tools: CatalogEntry[];
  /** In the order in which they get a place. */
  waiting: Iterator<CatalogEntry, undefined>;
  shown: Set<CatalogEntry>;
}

/** Comment lines of at most `budget` characters: namespaces with their counts first, then names while they fit. */
export function outlineOf(entries: CatalogEntry[], budget: number): string {
  const groups = Map.groupBy(entries, (entry) => entry.namespace ?? TOP_LEVEL);
  const lines: Line[] = [];
  let room = budget - LAST_LINE_ROOM;
  for (const [label, tools] of groups) {
    const head = `// ${label} (${tools.length})`;
    const cost = `${head}, …\n`.length;
    if (cost > room) continue;
    room -= cost;
    lines.push({ head, tools, waiting: byPrefixInTurn(tools).values(), shown: new Set() });
  }

  // One name for each line in turn, so that a large namespace does not crowd out the small ones.
  for (let open = lines; open.length > 0;) {
    open = open.filter(({ waiting, shown }) => {
      const entry = waiting.next().value;
      if (entry === undefined || entry.identifier.length + 2 > room) return false;
      room -= entry.identifier.length + 2;
      shown.add(entry);
      return true;
    });
  }

  const texts = lines.map(({ head, tools, shown }) => {
    const names = tools.filter((entry) => shown.has(entry)).map(({ identifier }) => identifier);
    return shown.size === 0 ? head : `${head}: ${names.join(", ")}${shown.size < tools.length ? ", …" : ""}`;
  });
  if (lines.length < groups.size) texts.push(`// and ${groups.size - lines.length} more namespaces`);
  return texts.join("\n");
}

function byPrefixInTurn(tools: CatalogEntry[]): CatalogEntry[] {
  const rounds: CatalogEntry[][] = [];
  for (const group of Map.groupBy(tools, ({ key }) => PREFIX.exec(key)?.[0]).values()) {
    for (const [round, entry] of group.entries()) {
      rounds[round] ??= [];
      rounds[round].push(entry);
    }
  }
  return rounds.flat();
}
