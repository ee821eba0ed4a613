import type { Node } from "acorn";
import { lineBreaksOf } from "./program-error";

/** Changes to a text that leave every line where it was. They may nest, but not overlap. */
export class Edits {
  readonly #source: string;
  readonly #edits: { start: number; end: number; text: string }[] = [];

  constructor(source: string) {
    this.#source = source;
  }

  replace(start: number, end: number, text: string): void {
    this.#edits.push({ start, end, text });
  }

  wrap({ start, end }: Node, before: string, after: string): void {
    this.replace(start, start, before);
    this.replace(end, end, after);
  }

  dropSemicolon({ end }: Node): void {
    if (this.#source[end - 1] === ";") this.replace(end - 1, end, "");
  }

  apply(): string {
    const source = this.#source;
    let result = "";
    let done = 0;
    for (const { start, end, text } of this.#edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
      result += source.slice(done, start) + text + lineBreaksOf(source.slice(start, end));
      done = end;
    }
    return result + source.slice(done);
  }
}
