/** A parameter, or a field of a form. */
interface Owner {
  readonly name: string;
  /** Where it is in the tool's input. */
  readonly key: string;
  lists(key: string): boolean;
}

/** The names that an owner's own are sent beside. */
interface Siblings {
  readonly noun: "parameter" | "field";
  /** Where the sibling of this name is in the tool's input, if there is one. */
  keyOf(name: string): string | undefined;
  isSetByHost?(name: string): boolean;
}

/** The keys of an exploded object become names beside those of its siblings, and must not set one. */
export function checkKeys(owner: Owner, names: readonly string[], siblings: Siblings): void {
  for (const name of names) {
    // Many servers read `a[b]` as a part of `a`.
    const targets = name === owner.name ? [] : [name, name.replace(/\[.*/s, "")];
    for (const target of targets.filter((each) => each !== owner.name)) {
      if (siblings.isSetByHost?.(target)) {
        throw new TypeError(`${owner.key} cannot set ${name}, which the host sets. Leave it out.`);
      }
      const other = siblings.keyOf(target);
      if (other !== undefined && !owner.lists(name)) {
        throw new TypeError(
          `${owner.key} cannot set ${name}, which is another ${siblings.noun}. Give it as ${other}.`,
        );
      }
    }
  }
}
