/** Gives each group one place before any gets a second. A group's first member appears twice. */
export function firstsThenRest(groups: readonly (readonly number[])[]): number[] {
  return groups.flatMap((group) => group.slice(0, 1)).concat(groups.flat());
}
