export type Numberer = (base: string, isTaken: (name: string) => boolean) => string;

/** Gives `base`, or else it with the next free number from 2. It goes on where it left off, so many namesakes stay cheap. */
export function numberer(separator: string): Numberer {
  const lastNumbers = new Map<string, number>();
  return (base, isTaken) => {
    let number = lastNumbers.get(base) ?? 1;
    let name = base;
    while (isTaken(name)) name = `${base}${separator}${++number}`;
    lastNumbers.set(base, number);
    return name;
  };
}
