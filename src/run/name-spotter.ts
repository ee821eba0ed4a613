/** A word is a run of anything but white space and ASCII punctuation: every identifier, and also words in strings. */
const IS_ASCII_WORD_PART = Uint8Array.from({ length: 128 }, (_, unit) =>
  Number(/[\w$]/.test(String.fromCharCode(unit))),
);

function isWordPart(unit: number): boolean {
  return unit < 128 ? IS_ASCII_WORD_PART[unit] === 1 : !/\s/.test(String.fromCharCode(unit));
}

/** Finds known names in a program, without cutting out each of its words. */
export class NameSpotter {
  readonly #names: Set<string>;
  /** For each first character, a bit for each length. Both wrap round. */
  readonly #lengths = new Int32Array(128);

  constructor(names: readonly string[]) {
    this.#names = new Set(names);
    for (const name of names) (this.#lengths[name.charCodeAt(0) & 127] as number) |= 1 << name.length;
  }

  /** Each name that occurs, with the offset of its bracket if it occurs only once, and is called there. */
  namesIn(code: string): Map<string, number | null> {
    const found = new Map<string, number | null>();
    for (let start = 0, end = 0; start < code.length; start = ++end) {
      while (end < code.length && isWordPart(code.charCodeAt(end))) end++;
      if (((this.#lengths[code.charCodeAt(start) & 127] as number) & (1 << (end - start))) === 0) continue;
      const word = code.slice(start, end);
      if (this.#names.has(word)) found.set(word, code[end] === "(" && !found.has(word) ? end : null);
    }
    return found;
  }
}
