import { stemOf } from "./words";

/** What one API calls `create`, the next calls `add`. A general thesaurus brings more noise than matches. */
const GROUPS = [
  "create add new make insert",
  "get retrieve fetch read",
  "update edit modify change patch",
  "delete remove erase rm",
  "search find query lookup grep",
  "run execute",
  "restart reboot",
  "write save",
  "list ls",
  "move mv",
  "copy cp",
  "github gh",
  "directory folder mkdir",
  "email mail",
  "image picture photo img",
  "issue ticket bug",
  "navigate visit browse goto",
  "memory remember",
  "database db",
  "message msg",
  "pull pr prs",
].map((group) => group.split(" "));

const GROUP_BY_STEM = new Map(GROUPS.flatMap((group) => group.map((word) => [stemOf(word), group] as const)));

export function synonymsOf(word: string): readonly string[] {
  return GROUP_BY_STEM.get(stemOf(word)) ?? [];
}
